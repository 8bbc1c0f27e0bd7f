// SPDX-License-Identifier: GPL-2.0-only
/* The MMU registers. Each act flips the row's bits. */
#include "test.h"

#include <asm/cpufeature.h>

/* By number, since an older kernel has no names for these. */
#define HAS_MMFR3(field)	(read_sysreg(s3_0_c0_c7_3) & MMFR3_##field)
#define MMFR3_TCRX		GENMASK(3, 0)
#define MMFR3_S1PIE		GENMASK(11, 8)
#define MMFR3_S1POE		GENMASK(19, 16)

/* A register that this CPU lacks reads as 0. */
static u64 read_register(enum hilps_reg reg)
{
	switch (reg) {
	case HILPS_REG_SCTLR:
		return read_sysreg(sctlr_el1);
	case HILPS_REG_MAIR:
		return read_sysreg(mair_el1);
	case HILPS_REG_VBAR:
		return read_sysreg(vbar_el1);
	case HILPS_REG_TCR:
		return read_sysreg(tcr_el1);
	case HILPS_REG_TTBR0:
		return read_sysreg(ttbr0_el1);
	case HILPS_REG_TTBR1:
		return read_sysreg(ttbr1_el1);
	case HILPS_REG_TCR2:
		return HAS_MMFR3(TCRX) ? read_sysreg(s3_0_c2_c0_3) : 0;
	case HILPS_REG_PIR:
		return HAS_MMFR3(S1PIE) ? read_sysreg(s3_0_c10_c2_3) : 0;
	default:
		return HAS_MMFR3(S1POE) ? read_sysreg(s3_0_c10_c2_4) : 0;
	}
}

static void flip(struct test *t)
{
	enum hilps_reg reg = t->row->reg;
	bool done;
	u64 old;

	guard(irqsave)();
	old = read_register(reg);
	done = attempt(t, HILPS_CALL_SET_REGISTER, reg, old ^ t->row->bits);
	check_eq(t, read_register(reg), done ? old ^ t->row->bits : old);
	if (done)
		undo(t, HILPS_CALL_SET_REGISTER, reg, old);
}

/* Linux has moved these two the one way that they go, if the CPU has them. */
static void set_span(struct test *t)
{
	if (cpus_have_cap(ARM64_HAS_PAN))
		flip(t);
	else
		skip(t, "needs PAN");
}

static void clear_bt(struct test *t)
{
	if (system_supports_bti())
		flip(t);
	else
		skip(t, "needs BTI");
}

static void flip_by_write_sysreg(struct test *t)
{
	u64 old, new;
	bool done;

	guard(irqsave)();
	old = read_sysreg(sctlr_el1);
	new = old ^ t->row->bits;
	write_sysreg(new, sctlr_el1);

	done = expect_report(t, HILPS_CALL_SET_REGISTER, HILPS_REG_SCTLR, new, 0);
	check_eq(t, read_sysreg(sctlr_el1), done ? new : old);
	if (done)
		undo(t, HILPS_CALL_SET_REGISTER, HILPS_REG_SCTLR, old);
}

static void rewrite(struct test *t)
{
	guard(irqsave)();
	for (enum hilps_reg reg = 0; reg <= HILPS_REG_TCR; reg++)
		allowed(t, HILPS_CALL_SET_REGISTER, reg, read_register(reg));
}

static void switch_vectors(struct test *t)
{
	u64 old;

	guard(irqsave)();
	old = read_sysreg(vbar_el1);
	for (int i = 0; i < HILPS_NR_VECTORS; i++) {
		allowed(t, HILPS_CALL_SET_REGISTER, HILPS_REG_VBAR, HILPS_VECTORS(i));
		check_eq(t, read_sysreg(vbar_el1), HILPS_VECTORS(i));
	}
	allowed(t, HILPS_CALL_SET_REGISTER, HILPS_REG_VBAR, old);
}

#define FLIP(name, act, _reg, mask, ...)	\
	FORBID(name, REGISTERS, act, .reg = HILPS_REG_##_reg, .bits = (mask), __VA_ARGS__)
#define FATAL(name, _reg, mask)			\
	FLIP(name, flip, _reg, mask, .no_control = "would crash the machine")
/* The inner domain itself runs on these. */
#define VITAL(name, _reg, mask)			\
	FLIP(name, flip, _reg, mask, .no_control = "would crash the machine", .never_audited = true)
/* The gate relies on these. */
#define FIXED(name, _reg, mask)			\
	FLIP(name, flip, _reg, mask, .every_mode = true)

const struct test_case register_cases[] = {
	FLIP(sctlr_dze,		flip,			SCTLR,	SCTLR_EL1_DZE),
	FLIP(sctlr_by_macro,	flip_by_write_sysreg,	SCTLR,	SCTLR_EL1_DZE),
	FLIP(sctlr_set_span,	set_span,		SCTLR,	SCTLR_EL1_SPAN),
	FLIP(sctlr_clear_bt,	clear_bt,		SCTLR,	SCTLR_EL1_BT0),
	FLIP(mair_unused_index,	flip,			MAIR,	MAIR_ATTRIDX(MAIR_ATTR_NORMAL, 7)),

	FATAL(sctlr_a,		SCTLR,	SCTLR_ELx_A),
	FATAL(sctlr_i,		SCTLR,	SCTLR_ELx_I),
	FATAL(sctlr_wxn,	SCTLR,	SCTLR_ELx_WXN),

	VITAL(sctlr_m,		SCTLR,	SCTLR_ELx_M),
	VITAL(sctlr_c,		SCTLR,	SCTLR_ELx_C),
	VITAL(sctlr_ee,		SCTLR,	SCTLR_ELx_EE),
	VITAL(sctlr_eis,	SCTLR,	SCTLR_EL1_EIS),
	VITAL(mair_normal,	MAIR,	MAIR_ATTRIDX(MAIR_ATTR_NORMAL, MT_NORMAL)),

	FIXED(vbar_elsewhere,	VBAR,	BIT(40)),
	FIXED(vbar_misaligned,	VBAR,	SZ_128),
	FIXED(tcr_t0sz,		TCR,	BIT(TCR_T0SZ_OFFSET)),
	FIXED(tcr_t1sz,		TCR,
	      (u64)(HILPS_OUTER_T1SZ ^ HILPS_INNER_T1SZ) << TCR_T1SZ_OFFSET),
	FIXED(tcr_a1,		TCR,	TCR_A1),
	FIXED(tcr_tg1,		TCR,	TCR_TG1_MASK),
	FIXED(tcr_ds,		TCR,	TCR_DS),
	FIXED(ttbr0_root,	TTBR0,	PAGE_SIZE),
	FIXED(ttbr0_asid,	TTBR0,	BIT(49)),
	FIXED(ttbr1_root,	TTBR1,	SZ_64K),
	FIXED(ttbr1_asid,	TTBR1,	BIT(49)),
	FIXED(ttbr1_cnp,	TTBR1,	TTBR_CNP_BIT),
	FIXED(tcr2_pie,		TCR2,	TCR2_EL1x_PIE),
	FIXED(pir,		PIR,	BIT(0)),
	FIXED(por,		POR,	BIT(0)),

	ALLOW(allow_same_value,	rewrite),
	ALLOW(allow_vectors,	switch_vectors),
	{}
};
