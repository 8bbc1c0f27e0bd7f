// SPDX-License-Identifier: GPL-2.0-only
/* The rule "entry". */
#include <setjmp.h>
#include <string.h>

#include "smccc.h"
#include "test.h"

FORBIDDEN(entry_cpu_on_elsewhere, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(CPU_ON, 1, POOL(0));
}

FORBIDDEN(entry_cpu_on_as_a_resume, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(CPU_ON, 1, FIRMWARE_ENTRY, HILPS_START_RESUME);
}

FORBIDDEN(entry_cpu_on_at_zero, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(CPU_ON, 1, 0);
}

FORBIDDEN(entry_cpu_on_with_high_bits, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(CPU_ON | 1ULL << 32, 1, POOL(0));
}

FORBIDDEN(entry_cpu_on_32, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(PSCI_32 + 3, 1, KERNEL_START);
}

FORBIDDEN(entry_cpu_on_with_sve_hint, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(CPU_ON | 1 << 16, 1, POOL(0));
}

FORBIDDEN(entry_cpu_suspend_elsewhere, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(CPU_SUSPEND, 0, KERNEL_START);
}

FORBIDDEN(entry_system_suspend_elsewhere, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(SYSTEM_SUSPEND, POOL(0), KERNEL_RESUME);
}

FORBIDDEN(entry_sdei_on_a_vendors_list, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(SDEI_REGISTER, 0, POOL(0));
}

FORBIDDEN(entry_past_a_vendors_list, ENTRY, IF_ENFORCING)
{
	return FIRMWARE(VENDOR_CALLS_END);
}

FORBIDDEN(entry_hvc_to_own_vectors, ENTRY, ALWAYS)
{
	machine_description()->owns_el2 = true;
	return (struct call){ .nr = HILPS_CALL_FIRMWARE, .args = { HILPS_CONDUIT_HVC },
			      .firmware = { PSCI_32 } };
}

FORBIDDEN(entry_mitigation_to_own_vectors, ENTRY, ALWAYS)
{
	machine_description()->owns_el2 = true;
	return CALL(MITIGATE, WORKAROUND_2, 1, HILPS_CONDUIT_HVC);
}

FORBIDDEN(entry_unknown_conduit, CALL, ALWAYS)
{
	return CALL(FIRMWARE, HILPS_CONDUIT_HVC + 1);
}

FORBIDDEN(entry_cpu_on_as_a_mitigation, CALL, ALWAYS)
{
	return CALL(MITIGATE, CPU_ON, POOL(0), HILPS_CONDUIT_SMC);
}

TEST(entry_allows_what_linux_asks, ENFORCE)
{
	kernel_boot(test->mode);
	must(FIRMWARE(CPU_ON, 1, KERNEL_START, HILPS_START_RESUME));
	EXPECT(machine.firmware.regs[2] == FIRMWARE_ENTRY);
	EXPECT(machine.firmware.regs[3] == HILPS_START_COLD);
	must(FIRMWARE(CPU_SUSPEND, 1, 0));
	EXPECT(machine.firmware.regs[2] == FIRMWARE_ENTRY);
	must(FIRMWARE(SYSTEM_SUSPEND, KERNEL_RESUME));
	EXPECT(machine.firmware.regs[1] == FIRMWARE_ENTRY);
	must(FIRMWARE(VENDOR_CALLS, 1, 2, 3));
	must(FIRMWARE(VENDOR_CALLS_END - 1));
	must(CALL(MITIGATE, WORKAROUND_2, 1, HILPS_CONDUIT_HVC));
	must(CALL(MITIGATE, WORKAROUND_3, 0, HILPS_CONDUIT_SMC));
}

static void rewrite_arguments(const char *step)
{
	EXPECT(machine_store(firmware_args(0) + 2 * sizeof(u64), POOL(0)));
}

TEST(entry_reads_its_arguments_once, ENFORCE)
{
	kernel_boot(test->mode);
	machine.meddle = rewrite_arguments;
	must(FIRMWARE(CPU_ON, 1, KERNEL_START));
	EXPECT(machine.firmware.regs[2] == FIRMWARE_ENTRY);
}

static jmp_buf powered_down;

static void power_down(const char *step)
{
	longjmp(powered_down, 1);
}

TEST(entry_violation_does_not_outlive_a_power_down, AUDIT)
{
	const struct call read = CALL(READ_STAT, HILPS_NR_CALLS + HILPS_RULE_ENTRY);
	struct hilps_reply reply;

	kernel_boot(test->mode);
	machine.meddle = power_down;
	if (!setjmp(powered_down))
		status_of(FIRMWARE(CPU_SUSPEND, 1, KERNEL_START));
	machine.meddle = NULL;

	machine_restart_cpu(0, HILPS_START_COLD);
	reply = machine_call(0, read.nr, read.args);
	EXPECT(!reply.status && reply.result == 1);
}

TEST(entry_resume_restores_registers, ENFORCE)
{
	const struct machine_cpu *cpu = &machine.cpus[0];
	struct machine_cpu before;

	boot_with_tables(test->mode);
	must(CALL(SET_REGISTER, HILPS_REG_SCTLR, cpu->regs[HILPS_REG_SCTLR] ^ SCTLR_PER_TASK));
	must(CALL(SET_REGISTER, HILPS_REG_VBAR, HILPS_VECTORS(HILPS_VECTORS_LOOP)));
	before = *cpu;

	must(FIRMWARE(CPU_SUSPEND, 1, KERNEL_RESUME));
	machine_restart_cpu(0, machine.firmware.regs[3]);
	EXPECT(!memcmp(cpu->regs, before.regs, sizeof(before.regs)));
	EXPECT(cpu->root == EMPTY_ROOT);

	machine_restart_cpu(0, HILPS_START_COLD);
	EXPECT(!memcmp(cpu->regs, boot_registers, sizeof(cpu->regs)));
	kernel_unwind();
}
