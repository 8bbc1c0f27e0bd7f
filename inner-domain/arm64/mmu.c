// SPDX-License-Identifier: GPL-2.0-only
/* The caches, and the level's own MMU registers. */
#include "../core/hw.h"

#define CTR_DMINLINE(r)		(((r) >> 16) & 0xf)

void hw_flush_icaches(void)
{
	asm volatile("ic ialluis");
	dsb(ish);
	isb();
}

void hw_flush_dcache(const void *start, u64 size)
{
	u64 line = 4 << CTR_DMINLINE(read_sysreg(ctr_el0));
	u64 end = (u64)start + size;

	for (u64 va = (u64)start & ~(line - 1); va < end; va += line)
		asm volatile("dc civac, %0" : : "r" (va) : "memory");
	dsb(sy);
}

/* TCR2 is clear from the start, and so PIR and POR have no effect. */
u64 hw_read_register(enum hilps_reg reg)
{
	switch (reg) {
	case HILPS_REG_SCTLR:
		return read_sysreg(OWN(sctlr));
	case HILPS_REG_MAIR:
		return read_sysreg(OWN(mair));
	case HILPS_REG_VBAR:
		return read_sysreg(OWN(vbar));
	case HILPS_REG_TTBR0:
		return read_sysreg(OWN(ttbr0));
	case HILPS_REG_TTBR1:
		return LEVEL_EL == 1 ? read_sysreg(ttbr1_el1) : 0;
	default:
		return 0;
	}
}

/* The gate's ISB completes the write. */
void hw_write_register(enum hilps_reg reg, u64 value)
{
	if (reg == HILPS_REG_SCTLR)
		write_sysreg(value, OWN(sctlr));
	else if (reg == HILPS_REG_MAIR)
		write_sysreg(value, OWN(mair));
	else if (reg == HILPS_REG_VBAR)
		write_sysreg(value, OWN(vbar));
}

/* Several cores have errata that need the second invalidation. It is cheap. */
void hw_flush_tlbs(void)
{
	dsb(ishst);
	asm volatile(LEVEL_TLBI_ALL);
	dsb(ish);
	asm volatile(LEVEL_TLBI_AGAIN);
	dsb(ish);
	isb();
}
