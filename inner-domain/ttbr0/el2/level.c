// SPDX-License-Identifier: GPL-2.0-only
/*
 * A hypervisor can run what it likes in a guest, so a guest must never get past
 * stage 2: not by an SMC, which can start a core at EL2, and not by the caches.
 */
#include "../ttbr0.h"

/*
 * From PTW to TWE, TID0-3, from TACR to TVM, from TDZ to RW, APK, API, EnSCXT
 * and ATA. That leaves out TGE, E2H and nesting.
 */
#define HCR_FREE	(GENMASK(11, 2) | GENMASK(18, 13) | GENMASK(26, 21) | GENMASK(31, 28) | \
			 GENMASK(41, 40) | BIT(53) | BIT(56))

/*
 * The fields for counters and traps. That leaves out E2PB and E2TB, with which EL2
 * could take over a buffer that a guest has aimed, and exceptions that DAIF does not mask.
 */
#define MDCR_FREE	(GENMASK(11, 0) | BIT(14) | BIT(17) | BIT(19) | BIT(23) | GENMASK(29, 26))

/* Start at level 1, with 40 bits of physical address. */
#define VTCR		(TCR_WALKS | 0x80020040 | (64 - HILPS_GUEST_BITS))

const struct insn_range level_insns[] = {
	WRITE_CRM(1, 4, 7, 8, 8),	/* AT */
	WRITE_CRN(1, 4, 8, 9),		/* TLBI */

	WRITE(3, 0, 1, 0, 0),		/* a guest's SCTLR, */
	WRITE_CRM(3, 0, 2, 0, 0),	/* TTBRs and TCRs, */
	WRITE(3, 0, 10, 2, 0),		/* MAIR */
	WRITE(3, 0, 12, 0, 0),		/* and VBAR */

	WRITE_CRM(3, 4, 0, 0, 0),	/* VPIDR, VMPIDR */
	WRITES((3, 4, 1, 1, 2), (3, 4, 1, 1, 6)),	/* CPTR, HSTR, fine-grained traps */
	WRITE(3, 4, 1, 2, 0),		/* ZCR */
	WRITES((3, 4, 1, 2, 5), (3, 4, 1, 2, 6)),	/* SMPRIMAP, SMCR */
	WRITES((3, 4, 3, 1, 4), (3, 4, 3, 1, 6)),	/* more fine-grained traps */
	WRITE_CRM(3, 4, 4, 0, 1),	/* SPSR, ELR, SP_EL1 */
	WRITE_CRM(3, 4, 12, 8, 13),	/* the GIC's virtual interface */
	WRITE_CRN(3, 4, 14, 14),	/* timers */
	{}
};

void level_cpu_start(void)
{
	write_sysreg(VTCR, vtcr_el2);
	write_sysreg(HILPS_HCR_FIXED, hcr_el2);
	write_sysreg(read_sysreg(mdcr_el2) & MDCR_FREE, mdcr_el2);
	isb();
	asm volatile("tlbi alle1");
}

void level_lock_down(void)
{
}

u64 set_level_register(u64 reg, u64 value, u64 a2)
{
	if (reg == HILPS_REG_HCR) {
		if (register_fits(value, HILPS_HCR_FIXED, HCR_FREE))
			write_sysreg(value, hcr_el2);
	} else if (!refuse_if(HILPS_RULE_CALL, reg != HILPS_REG_MDCR)) {
		if (register_fits(value, 0, MDCR_FREE))
			write_sysreg(value, mdcr_el2);
	}
	return 0;
}
