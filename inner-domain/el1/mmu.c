// SPDX-License-Identifier: GPL-2.0-only
/* The MMU's registers, the TLBs and the caches. */
#include "el1.h"

#define CTR_DMINLINE(r)		(((r) >> 16) & 0xf)

/* Several cores have errata that need the second invalidation. It is cheap. */
void hw_flush_tlbs(void)
{
	dsb(ishst);
	asm volatile("tlbi vmalle1is");
	dsb(ish);
	asm volatile("tlbi vale1is, xzr");
	dsb(ish);
	isb();
}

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

/* entry.S clears TCR2, and so PIR and POR have no effect. */
u64 hw_read_register(enum hilps_reg reg)
{
	switch (reg) {
	case HILPS_REG_SCTLR:
		return read_sysreg(sctlr_el1);
	case HILPS_REG_MAIR:
		return read_sysreg(mair_el1);
	case HILPS_REG_VBAR:
		return read_sysreg(vbar_el1);
	case HILPS_REG_TTBR0:
		return read_sysreg(ttbr0_el1);
	case HILPS_REG_TTBR1:
		return read_sysreg(ttbr1_el1);
	default:
		return 0;
	}
}

/* The gate's ISB completes the write. */
void hw_write_register(enum hilps_reg reg, u64 value)
{
	if (reg == HILPS_REG_SCTLR)
		write_sysreg(value, sctlr_el1);
	else if (reg == HILPS_REG_MAIR)
		write_sysreg(value, mair_el1);
	else if (reg == HILPS_REG_VBAR)
		write_sysreg(value, vbar_el1);
}
