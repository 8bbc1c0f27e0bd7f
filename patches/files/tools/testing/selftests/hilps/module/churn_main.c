// SPDX-License-Identifier: GPL-2.0-only
/* A module that has its own text and the kernel's patched, and loads only if that works. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/ftrace.h>
#include <linux/jump_label.h>
#include <linux/kernel.h>
#include <linux/kprobes.h>
#include <linux/module.h>

/* churn_direct.S */
void churn_trampoline(void);
unsigned long churn_direct_hits;

static DEFINE_STATIC_KEY_FALSE(key);
static struct task_struct *loader;
static unsigned int probe_hits;

static noinline bool key_is_on(void)
{
	/* The compiler must not drop or merge calls. */
	barrier();
	return static_branch_unlikely(&key);
}

static int __init expect(const char *what, unsigned long seen, unsigned long wanted)
{
	if (seen == wanted)
		return 0;
	pr_err("%s is %lu, not %lu\n", what, seen, wanted);
	return -EIO;
}

static int __init flip_key(void)
{
	bool was_on;

	static_branch_enable(&key);
	was_on = key_is_on();
	static_branch_disable(&key);
	return expect("the enabled key", was_on, true) ?:
	       expect("the disabled key", key_is_on(), false);
}

static int count_hit(struct kprobe *probe, struct pt_regs *regs)
{
	if (current == loader && regs->regs[0] == 49)
		probe_hits++;
	return 0;
}

static int __init probe_kernel(void)
{
	unsigned long (*root)(unsigned long) = int_sqrt;
	struct kprobe probe = { .addr = (void *)root, .pre_handler = count_hit };
	unsigned long result;
	int ret;

	OPTIMIZER_HIDE_VAR(root);
	loader = current;
	ret = register_kprobe(&probe);
	if (ret)
		return ret;
	result = root(49);
	unregister_kprobe(&probe);

	return expect("the probed result", result, 7) ?: expect("the result", root(49), 7) ?:
	       expect("the kprobe's count", probe_hits, 1);
}

static int __init call_directly(void)
{
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
	static struct ftrace_ops ops;
	unsigned long trampoline = (unsigned long)churn_trampoline;
	int ret = ftrace_set_filter_ip(&ops, (unsigned long)key_is_on, 0, 0) ?:
		  register_ftrace_direct(&ops, trampoline);

	if (ret) {
		ftrace_free_filter(&ops);
		return ret;
	}
	key_is_on();
	ret = unregister_ftrace_direct(&ops, trampoline, true);
	key_is_on();
	return ret ?: expect("the direct call's count", READ_ONCE(churn_direct_hits), 1);
#else
	return 0;
#endif
}

static int __init hilps_churn_init(void)
{
	return flip_key() ?: probe_kernel() ?: call_directly();
}
module_init(hilps_churn_init);

static void __exit hilps_churn_exit(void)
{
}
module_exit(hilps_churn_exit);

MODULE_DESCRIPTION("One round of text patching, for the Hilps churn test");
MODULE_LICENSE("GPL");
MODULE_INFO(test, "Y");
