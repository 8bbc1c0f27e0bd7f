// SPDX-License-Identifier: GPL-2.0-only
/*
 * Secure EL1 with its MMU off reaches all secure memory, ours too, and a monitor
 * can return to any address there. So the monitor writes neither SCR nor EL1's
 * MMU registers. Those change with SCR.NS, and in the secure world they hold
 * only what the payload's own inner domain has put in them.
 */
#include "../ttbr0.h"

#define SCR_NS		BIT(0)
#define SCR_RW		BIT(10)

/*
 * SMD, HCE, ST, APK, API, ATA, FGTEn, ECVEn, HXEn and EnTP2. Secure EL2 stays
 * off, and no interrupt or WFI may bring the payload's inner domain up here.
 */
#define SCR_SECURE_FREE	(GENMASK(8, 7) | BIT(11) | GENMASK(17, 16) | GENMASK(28, 26) | \
			 BIT(38) | BIT(41))

/*
 * Also the routing of interrupts and aborts, RW, the traps, and the features of lower
 * levels. NMEA is not free: with it, an SError could break into the gate's way out.
 */
#define SCR_NORMAL	((HILPS_SCR_SECURE & ~SCR_RW) | SCR_NS)
#define SCR_NORMAL_FREE	(SCR_SECURE_FREE | GENMASK(3, 1) | SCR_RW | GENMASK(15, 12) | BIT(21) | \
			 BIT(25) | GENMASK(33, 29) | BIT(35) | BIT(40))

/* No secure debug or cycle counting, and trace filters trap: SPD32, SDD, TTRF, SCCD, MCCD. */
#define MDCR_START	(HILPS_MDCR_EL3_FIXED | BIT(15) | BIT(16) | BIT(19) | BIT(23) | BIT(34))

/* Later fields can send exceptions here from the payload's inner domain. */
#define MDCR_FREE	(GENMASK(36, 0) & ~HILPS_MDCR_EL3_FIXED)

#define SCTLR_M		BIT(0)
#define TCR_NO_WALKS	(BIT(7) | BIT(23))

/* EL1's registers that differ between the worlds, and that the monitor may not write. */
enum { SCTLR, ACTLR, TCR, TTBR0, TTBR1, MAIR, AMAIR, VBAR, NR_BANKED };

_Static_assert(ARRAY_SIZE(this_ttbr0_cpu->level) >= NR_BANKED, "no room for a world");

const struct insn_range level_insns[] = {
	WRITE_CRN(1, 4, 8, 9),		/* TLBI for EL2 */
	WRITE_CRM(1, 4, 7, 8, 8),	/* AT */
	WRITE_CRN(1, 6, 8, 9),		/* the same for EL3 */
	WRITE_CRM(1, 6, 7, 8, 8),

	WRITE_CRM(3, 0, 5, 1, 1),	/* AFSR0_EL1, AFSR1_EL1 */
	WRITE_CRN(3, 4, 0, 10),		/* EL2 is only ever in the normal world */
	WRITE_CRN(3, 4, 12, 14),

	WRITE(3, 6, 1, 1, 2),		/* CPTR */
	WRITE(3, 6, 1, 2, 0),		/* ZCR */
	WRITE(3, 6, 1, 2, 6),		/* SMCR */
	WRITE_CRM(3, 6, 4, 0, 1),	/* SPSR, ELR, SP_EL2 */
	WRITE(3, 6, 5, 2, 0),		/* ESR */
	WRITE_CRM(3, 6, 12, 12, 12),	/* GIC CPU interface */
	WRITE(3, 6, 13, 0, 2),		/* TPIDR */
	WRITE_CRM(3, 7, 14, 2, 2),	/* the secure timer */
	{}
};

/* How a core finds the secure world. Until lock-down its MMU is off, for the payload to boot. */
static u64 secure_start[NR_BANKED] = { [SCTLR] = SCTLR_EL1_RES1 };

static bool is_normal(void)
{
	return read_sysreg(scr_el3) & SCR_NS;
}

/* The registers of the world that SCR does not name. */
static u64 *other_world(void)
{
	return this_ttbr0_cpu->level;
}

/* Load one set of values, and save the old ones. Either may be NULL, or both the same. */
static void exchange(const u64 *load, u64 *save)
{
#define EXCHANGE(index, reg) do {				\
	u64 old = read_sysreg(reg);				\
								\
	if (load)						\
		write_sysreg(load[index], reg);			\
	if (save)						\
		save[index] = old;				\
} while (0)

	EXCHANGE(SCTLR, sctlr_el1);
	EXCHANGE(ACTLR, actlr_el1);
	EXCHANGE(TCR, tcr_el1);
	EXCHANGE(TTBR0, ttbr0_el1);
	EXCHANGE(TTBR1, ttbr1_el1);
	EXCHANGE(MAIR, mair_el1);
	EXCHANGE(AMAIR, amair_el1);
	EXCHANGE(VBAR, vbar_el1);
}

static void swap_worlds(void)
{
	exchange(other_world(), other_world());
}

void level_cpu_start(void)
{
	exchange(secure_start, other_world());
	other_world()[SCTLR] = SCTLR_EL1_RES1;
	write_sysreg(HILPS_SCR_SECURE, scr_el3);
	write_sysreg(MDCR_START, mdcr_el3);
	isb();
	asm volatile("tlbi alle1");
}

/* With no payload, or one that has left its MMU off, every secure fetch at EL1 will fault. */
void level_lock_down(void)
{
	if (is_normal())
		swap_worlds();
	exchange(NULL, secure_start);
	if (!(secure_start[SCTLR] & SCTLR_M)) {
		secure_start[SCTLR] = SCTLR_EL1_RES1 | SCTLR_M;
		secure_start[TCR] = TCR_NO_WALKS;
		exchange(secure_start, NULL);
	}
	if (is_normal())
		swap_worlds();
}

static void set_scr(u64 value)
{
	bool normal = value & SCR_NS;

	if (!(normal ? register_fits(value, SCR_NORMAL, SCR_NORMAL_FREE) :
		       register_fits(value, HILPS_SCR_SECURE, SCR_SECURE_FREE)))
		return;
	if (normal != is_normal())
		swap_worlds();
	write_sysreg(value, scr_el3);
}

u64 set_level_register(u64 reg, u64 value, u64 a2)
{
	if (reg == HILPS_REG_SCR) {
		set_scr(value);
	} else if (reg == HILPS_REG_MDCR) {
		if (register_fits(value, HILPS_MDCR_EL3_FIXED, MDCR_FREE))
			write_sysreg(value, mdcr_el3);
	} else if (!refuse_if(HILPS_RULE_CALL, reg != HILPS_REG_NORMAL_SCTLR_EL1)) {
		if (is_normal())
			write_sysreg(value, sctlr_el1);
		else
			other_world()[SCTLR] = value;
	}
	return 0;
}
