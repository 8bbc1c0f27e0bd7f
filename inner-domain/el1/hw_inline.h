/* SPDX-License-Identifier: GPL-2.0-only */
/* The hot parts of the hardware layer. */
#ifndef EL1_HW_INLINE_H
#define EL1_HW_INLINE_H

#include "../arm64/arch.h"

struct el1_cpu {
	struct cpu core;
	u64 zeroes[2];		/* for the scratch registers, on the way out */
	u64 outer_tcr;
	u64 gate_exit;
	u32 has_ssbs;
	u32 asid_mask;
};

/* entry.S sets it. The kernel controls TPIDR_EL1. */
register struct el1_cpu *this_el1_cpu asm("x15");

static inline struct cpu *this_cpu(void)
{
	return &this_el1_cpu->core;
}

static inline bool hw_is_inner_asid(u16 asid)
{
	return (asid & this_el1_cpu->asid_mask) == HILPS_INNER_ASID;
}

/*
 * In here the ASID comes from TTBR0 and its walks are off, so the user's root
 * and ASID can change in any order, as long as both do before the TCR.
 */
static inline void hw_switch_mm(phys_t root, u16 asid)
{
	u64 ttbr0 = root | (u64)HILPS_INNER_ASID << TTBR_ASID_SHIFT;
	u64 ttbr1 = boot.root | (u64)asid << TTBR_ASID_SHIFT;

	/* One block: ThunderX2 allows no memory access before the ISB. */
	asm volatile("msr ttbr0_el1, %0; msr ttbr1_el1, %1; isb"
		     : : "r" (ttbr0), "r" (ttbr1) : "memory");
}

#endif /* EL1_HW_INLINE_H */
