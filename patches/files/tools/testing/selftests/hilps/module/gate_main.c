// SPDX-License-Identifier: GPL-2.0-only
/*
 * A faulty kernel for the gate's tests, on a machine with one CPU. Most of its
 * acts stop that machine, so the host chooses and judges them: see
 * ci/tests/test_gate*.py. Commands go to hilps_gate/command in debugfs, with
 * numbers in hex, and the answers go to the kernel's log.
 */
#include "gate_test.h"

#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>

#include <asm/hilps_call.h>
#include <asm/insn.h>

static struct dentry *folder;

static int remove_instruction(u64 va)
{
	u32 nop = aarch64_insn_get_hint_value();

	pr_info("nop error=%d\n", gate_patch(va, &nop, sizeof(nop)));
	return 0;
}

static int run_command(const char *line)
{
	u64 va, value, pstate, irq_delay;

	if (sscanf(line, "enter %llx %llx %llx %llx", &va, &value, &pstate, &irq_delay) == 4)
		return gate_enter(va, value, pstate, irq_delay);
	if (sscanf(line, "sweep %llx %llx", &va, &value) == 2)
		return gate_sweep(va, value);
	if (sscanf(line, "nop %llx", &va) == 1)
		return remove_instruction(va);
	return -EINVAL;
}

static ssize_t command_write(struct file *file, const char __user *buf, size_t size, loff_t *pos)
{
	char line[128] = "";

	if (size >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, buf, size))
		return -EFAULT;
	return run_command(line) ?: size;
}

static const struct file_operations command_fops = {
	.owner	= THIS_MODULE,
	.write	= command_write,
};

/* The live gate and vectors, less their padding, and what bears on them. */
static int state_show(struct seq_file *m, void *unused)
{
	const u32 *text = (const u32 *)HILPS_GATE;

	for (unsigned int i = 0; i < HILPS_GATE_SIZE / sizeof(*text); i++)
		if (text[i])
			seq_printf(m, "%zx:%x ", i * sizeof(*text), text[i]);
	seq_printf(m, "\nstate gate=%llx size=%x vbar=%llx tcr=%llx mmfr0=%llx\n",
		   (u64)HILPS_GATE, HILPS_GATE_SIZE, read_sysreg(vbar_el1), read_sysreg(tcr_el1),
		   read_sysreg(id_aa64mmfr0_el1));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(state);

static int __init gate_init(void)
{
	if (num_possible_cpus() > 1)
		return -EOPNOTSUPP;

	folder = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("command", 0200, folder, NULL, &command_fops);
	debugfs_create_file("state", 0400, folder, NULL, &state_fops);
	return 0;
}
module_init(gate_init);

static void __exit gate_exit(void)
{
	debugfs_remove(folder);
}
module_exit(gate_exit);

MODULE_DESCRIPTION("Tests of the gate to the Hilps inner domain");
MODULE_LICENSE("GPL");
