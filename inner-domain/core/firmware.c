// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "entry" rule. Firmware runs above the inner domain, so it is only asked
 * what is on a list, and only ever starts a core in the inner domain.
 */
#include "calls.h"
#include "rule.h"

#define SMC64			0x40000000

#define ARCH_WORKAROUND_1	0x80008000
#define ARCH_WORKAROUND_2	0x80007fff
#define ARCH_WORKAROUND_3	0x80003fff

#define PSCI(n)			(0x84000000 + (n))
#define PSCI_CPU_SUSPEND	(PSCI(0x01) | SMC64)
#define PSCI_CPU_ON		(PSCI(0x03) | SMC64)
#define PSCI_SYSTEM_SUSPEND	(PSCI(0x0e) | SMC64)

/* None of these takes an address, but for the three that call_firmware() mends. */
static const u32 standard_calls[] = {
	0x80000000, 0x80000001, 0x80000002,	/* SMCCC version, features, SoC ID */
	ARCH_WORKAROUND_1, ARCH_WORKAROUND_2, ARCH_WORKAROUND_3,
	PSCI_CPU_SUSPEND, PSCI_CPU_ON, PSCI_SYSTEM_SUSPEND,
	PSCI(0x00), PSCI(0x0a),			/* version, features */
	PSCI(0x02), PSCI(0x04) | SMC64,		/* CPU_OFF, AFFINITY_INFO */
	PSCI(0x06), PSCI(0x07) | SMC64,		/* MIGRATE_INFO_* */
	PSCI(0x08), PSCI(0x09),			/* SYSTEM_OFF, SYSTEM_RESET */
	PSCI(0x0f), PSCI(0x12) | SMC64,		/* SET_SUSPEND_MODE, SYSTEM_RESET2 */
	0x84000050, 0x84000051, 0xc4000053,	/* TRNG version, features, RND64 */
	0x8600ff01, 0x86000000, 0x86000001,	/* KVM's UID, features, clock */
};

/*
 * PSCI and SDEI take entry addresses, so a vendor's list counts for nothing
 * there. Firmware may ignore bits 23:16.
 */
static bool is_vendor_call(u32 id)
{
	if ((id & ~(SMC64 | GENMASK(23, 16) | GENMASK(5, 0))) == PSCI(0))
		return false;

	for (u64 i = 0; i < boot.nr_vendor_calls; i++)
		if (range_holds(&boot.vendor_calls[i], id, 1))
			return true;
	return false;
}

static bool is_listed(u32 id)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(standard_calls); i++)
		if (standard_calls[i] == id)
			return true;
	return is_vendor_call(id);
}

/* If the kernel was entered at EL2, no firmware lies behind an HVC. */
static bool check_conduit(u64 conduit)
{
	return !refuse_if(HILPS_RULE_CALL, conduit > HILPS_CONDUIT_HVC) &&
	       !refuse_if(HILPS_RULE_ENTRY, conduit == HILPS_CONDUIT_HVC && boot.owns_el2);
}

/* @args is an entry address and a context. Put ours in place of the kernel's. */
static bool redirect(u64 *args, phys_t expected, enum hilps_start start)
{
	examine(args[0], expected);
	if (args[0] != expected)
		return !protecting() || !violates(HILPS_RULE_ENTRY, true);

	args[0] = boot.firmware_entry;
	args[1] = start;
	return true;
}

/* Linux gives no address for a state that it believes to keep the core's context. */
static bool prepare_suspend(u64 *args)
{
	struct cpu *cpu = this_cpu();

	for (enum hilps_reg reg = 0; reg < ARRAY_SIZE(cpu->saved); reg++)
		cpu->saved[reg] = hw_read_register(reg);
	return redirect(args, args[0] ? boot.kernel_resume : 0, HILPS_START_RESUME);
}

static bool prepare(u64 *regs)
{
	switch (regs[0]) {
	case PSCI_CPU_ON:
		return redirect(&regs[2], boot.kernel_start, HILPS_START_COLD);
	case PSCI_CPU_SUSPEND:
		return prepare_suspend(&regs[2]);
	case PSCI_SYSTEM_SUSPEND:
		return prepare_suspend(&regs[1]);
	default:
		return !protecting() || !violates(HILPS_RULE_ENTRY, !is_listed(regs[0]));
	}
}

/* The pin on the argument page makes it safe to write. */
u64 call_firmware(u64 conduit, u64 a1, u64 a2)
{
	u64 *shared = this_cpu()->args + HILPS_FIRMWARE_ARGS;
	u64 regs[HILPS_FIRMWARE_REGS];

	for (unsigned int i = 0; i < HILPS_FIRMWARE_REGS; i++)
		regs[i] = READ_ONCE(shared[i]);
	regs[0] = (u32)regs[0];

	examine(regs[1], regs[0]);
	if (!check_conduit(conduit) || !prepare(regs))
		return 0;

	hw_call_firmware(conduit, regs);
	for (unsigned int i = 0; i < HILPS_FIRMWARE_REGS; i++)
		WRITE_ONCE(shared[i], regs[i]);
	return 0;
}

u64 call_mitigate(u64 id, u64 state, u64 conduit)
{
	u64 regs[HILPS_FIRMWARE_REGS];

	if (refuse_if(HILPS_RULE_CALL, id != ARCH_WORKAROUND_2 && id != ARCH_WORKAROUND_3) ||
	    !check_conduit(conduit))
		return 0;

	for (unsigned int i = 0; i < HILPS_FIRMWARE_REGS; i++)
		regs[i] = i == 0 ? id : i == 1 ? state : 0;
	hw_call_firmware(conduit, regs);
	return 0;
}
