// SPDX-License-Identifier: GPL-2.0-only
/* The MMU registers. */
#include "calls.h"
#include "entry.h"
#include "registers.h"
#include "rule.h"

#define SCTLR_M		BIT(0)
#define SCTLR_C		BIT(2)
#define SCTLR_CP15BEN	BIT(5)
#define SCTLR_SED	BIT(8)
#define SCTLR_ENDB	BIT(13)
#define SCTLR_UCT	BIT(15)
#define SCTLR_EIS	BIT(22)
#define SCTLR_SPAN	BIT(23)
#define SCTLR_EE	BIT(25)
#define SCTLR_UCI	BIT(26)
#define SCTLR_ENDA	BIT(27)
#define SCTLR_ENIB	BIT(30)
#define SCTLR_ENIA	BIT(31)
#define SCTLR_MSCEN	BIT(33)
#define SCTLR_ENFPM	BIT(34)
#define SCTLR_BT	GENMASK(36, 35)
#define SCTLR_TCF	GENMASK(41, 38)
#define SCTLR_ATA	GENMASK(43, 42)
#define SCTLR_DSSBS	BIT(44)
#define SCTLR_ENTP2	BIT(60)
#define SCTLR_TIDCP	BIT(63)

/* Linux changes these for a task or a sysctl. */
#define SCTLR_FREE	(SCTLR_ENIA | SCTLR_ENIB | SCTLR_ENDA | SCTLR_ENDB | \
			 SCTLR_TCF | SCTLR_CP15BEN | SCTLR_SED)
/* It changes these once, as a core comes up, so they only go one way. */
#define SCTLR_MAY_SET	(SCTLR_FREE | SCTLR_BT | SCTLR_ATA | SCTLR_DSSBS | \
			 SCTLR_MSCEN | SCTLR_ENFPM | SCTLR_ENTP2 | SCTLR_TIDCP)
#define SCTLR_MAY_CLEAR	(SCTLR_FREE | SCTLR_SPAN | SCTLR_UCT | SCTLR_UCI)

/* Only EL1 has these. At the other levels their bits are reserved. */
#define SCTLR_FOR_EL0	(SCTLR_CP15BEN | SCTLR_SED | SCTLR_UCT | SCTLR_SPAN | SCTLR_UCI | \
			 SCTLR_MSCEN | SCTLR_ENFPM | SCTLR_ENTP2 | SCTLR_TIDCP)
#define SCTLR_RESERVED	(LEVEL_EL == 1 ? 0 : SCTLR_FOR_EL0)

/* The inner domain itself runs on these, so audit mode cannot let them change. */
#define SCTLR_VITAL	(SCTLR_M | SCTLR_C | SCTLR_EIS | SCTLR_EE)
#define MAIR_VITAL	GENMASK(7, 0)

/* A core that comes up late goes from boot.mair to this when it enables MTE. */
static u64 final_mair;

void registers_lock_down(void)
{
	final_mair = hw_read_register(HILPS_REG_MAIR);
}

static bool sctlr_allowed(u64 old, u64 new)
{
	return !(~old & new & ~SCTLR_MAY_SET) && !(old & ~new & ~SCTLR_MAY_CLEAR) &&
	       !((old ^ new) & SCTLR_RESERVED);
}

static bool vbar_allowed(u64 vbar)
{
	for (unsigned int i = 0; i < LEVEL_NR_VECTORS; i++)
		if (vbar == LEVEL_VECTORS(i))
			return true;
	return false;
}

/* The gate relies on all but SCTLR and MAIR, so no mode lets them change. */
static bool check_change(enum hilps_reg reg, u64 old, u64 new)
{
	switch (reg) {
	case HILPS_REG_SCTLR:
		return !checking() ||
		       (!refuse_if(HILPS_RULE_REGISTERS, (old ^ new) & SCTLR_VITAL) &&
			!violates(HILPS_RULE_REGISTERS, !sctlr_allowed(old, new)));
	case HILPS_REG_MAIR:
		return !checking() ||
		       (!refuse_if(HILPS_RULE_REGISTERS, (old ^ new) & MAIR_VITAL) &&
			!violates(HILPS_RULE_REGISTERS, new != final_mair));
	case HILPS_REG_VBAR:
		return !refuse_if(HILPS_RULE_REGISTERS, !vbar_allowed(new));
	default:
		return !refuse_if(HILPS_RULE_REGISTERS, true);
	}
}

u64 call_set_register(u64 reg, u64 value, u64 a2)
{
	u64 old;

	if (unlikely(reg >= HILPS_NR_REGS))
		return set_level_register(reg, value, 0);

	old = reg == HILPS_REG_TCR ? boot.tcr : hw_read_register(reg);
	if (value != old && check_change(reg, old, value))
		hw_write_register(reg, value);
	return 0;
}

/* Takes over the reference to @frame, if there is one. */
static __always_inline void load_root(struct frame *frame, phys_t root, u16 asid)
{
	struct cpu *cpu = this_cpu();

	hw_switch_mm(root, asid);
	if (cpu->root)
		table_put(cpu->root);
	cpu->root = frame;
}

void registers_drop_root(void)
{
	load_root(NULL, boot.empty_root, 0);
}

static __noinline u64 switch_mm(phys_t root, u64 asid)
{
	struct frame *frame = NULL;

	if (refuse_if(HILPS_RULE_CALL, asid > 0xffff || (root & ~GENMASK(47, PAGE_SHIFT))) ||
	    refuse_if(HILPS_RULE_HIDDEN, hw_is_inner_asid(asid) && protecting()))
		return 0;

	if (root && protecting()) {
		frame = table_get(root, boot.user_root_role);
		if (!frame)
			return 0;
	}
	load_root(frame, root ? root : boot.empty_root, asid);
	return 0;
}

/* With hilps=off no frame has a role, so the short cut finds none. */
u64 call_switch_mm(u64 root, u64 asid, u64 a2)
{
	struct frame *frame;

	if (unlikely(!root || asid > 0xffff || hw_is_inner_asid(asid)))
		return switch_mm(root, asid);
	frame = table_try_get(root, boot.user_root_role);
	if (unlikely(!frame))
		return switch_mm(root, asid);

	load_root(frame, root, asid);
	return 0;
}
