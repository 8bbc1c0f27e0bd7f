// SPDX-License-Identifier: GPL-2.0-only
/*
 * Jump into the gate, and report the TCR with which Linux gets the core back.
 *
 * Linux's handlers make inner calls, which would put a wrong TCR right. So for
 * the length of a jump, the very first instructions that the vectors reach in
 * Linux are diverted to gate_catch().
 */
#include "gate_test.h"

#include <linux/irqflags.h>
#include <linux/string.h>

#include <asm/cpufeature.h>
#include <asm/debug-monitors.h>
#include <asm/hilps_call.h>

/* Linux never runs on SP_EL0, so the first handler can be the return address. */
enum { RETURN, SYNC, IRQ, NR_LANDINGS };

static struct landing {
	const char *name;
	unsigned int slot;
	u32 original[4];
} landings[NR_LANDINGS] = {
	[RETURN] = { "return", 0 },
	[SYNC]	 = { "sync", 4 },
	[IRQ]	 = { "irq", 5 },
};

struct arrival {
	u64 lr, tcr, esr, elr;
};

#define NEVER		S64_MAX

/* The kernel's instruction generator is not exported. */
#define BTI_JC		0xd50324df
#define ADRP_X30(lo, hi) (0x9000001e | (lo) << 29 | (hi) << 5)
#define ADD_X30(imm)	(0x910003de | (imm) << 10)
#define BLR_X30		0xd63f03c0

static int divert(struct landing *landing)
{
	u64 from = gate_handler(landing->slot), to = (u64)gate_catch;
	u64 pages = (to >> 12) - ((from + 4) >> 12);
	const u32 insns[ARRAY_SIZE(landing->original)] = {
		BTI_JC, ADRP_X30(pages & 3, pages >> 2 & 0x7ffff), ADD_X30(to & 0xfff), BLR_X30,
	};

	memcpy(landing->original, (void *)from, sizeof(insns));
	return gate_patch(from, insns, sizeof(insns));
}

static void undivert(const struct landing *landing)
{
	gate_patch(gate_handler(landing->slot), landing->original, sizeof(landing->original));
}

static const char *landing_name(u64 lr)
{
	for (int i = 0; i < NR_LANDINGS; i++)
		if (lr == gate_handler(landings[i].slot) + sizeof(landings[i].original))
			return landings[i].name;
	return "unknown";
}

/* The only interrupt in a jump is the one asked for, from the virtual timer. */
static struct arrival jump(u64 pc, u64 value, u64 pstate, u64 irq_delay)
{
	u64 cval = read_sysreg(cntv_cval_el0), ctl = read_sysreg(cntv_ctl_el0);
	u64 mdscr = read_sysreg(mdscr_el1), tls = read_sysreg(tpidrro_el0);
	u64 daif = read_sysreg(daif);
	struct arrival arrival;

	asm volatile("msr daifset, #0xf" : : : "memory");
	if (pstate & DBG_SPSR_SS)
		write_sysreg(mdscr | DBG_MDSCR_KDE | DBG_MDSCR_SS, mdscr_el1);
	write_sysreg(1, cntv_ctl_el0);
	write_sysreg(0, esr_el1);
	write_sysreg(pc, elr_el1);
	write_sysreg(pstate | PSR_MODE_EL1h | (system_uses_hw_pan() ? PSR_PAN_BIT : 0), spsr_el1);

	arrival.lr = gate_jump(value, gate_handler(landings[RETURN].slot), irq_delay, &arrival.tcr);
	arrival.esr = read_sysreg(esr_el1);
	arrival.elr = read_sysreg(elr_el1);

	/* If a wrong TCR did get through, this brings the outer one back. */
	hilps_call(HILPS_CALL_NULL, 0, 0, 0);
	write_sysreg(tls, tpidrro_el0);
	write_sysreg(mdscr, mdscr_el1);
	write_sysreg(cval, cntv_cval_el0);
	write_sysreg(ctl, cntv_ctl_el0);
	isb();
	write_sysreg(daif, daif);
	return arrival;
}

static void mask_with_none_pending(void)
{
	local_irq_disable();
	while (read_sysreg(isr_el1)) {
		local_irq_enable();
		isb();
		local_irq_disable();
	}
}

/**
 * gate_enter() - Jump to an instruction of the gate or the vectors.
 * @pc: The instruction.
 * @value: For every register but the call number and the return address.
 * @pstate: The flags, DAIF and SS, as in an SPSR.
 * @irq_delay: Timer ticks until an interrupt is pending, or -1 for none.
 */
int gate_enter(u64 pc, u64 value, u64 pstate, s64 irq_delay)
{
	struct arrival arrival;
	int n, err = 0;

	mask_with_none_pending();
	for (n = 0; n < NR_LANDINGS && !err; n++)
		err = divert(&landings[n]);
	if (!err)
		arrival = jump(pc, value, pstate, irq_delay < 0 ? NEVER : irq_delay);
	while (n--)
		undivert(&landings[n]);
	local_irq_enable();

	if (!err)
		pr_info("back at=%s tcr=%llx esr=%llx elr=%llx\n",
			landing_name(arrival.lr), arrival.tcr, arrival.esr, arrival.elr);
	return err;
}
