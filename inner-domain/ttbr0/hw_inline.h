/* SPDX-License-Identifier: GPL-2.0-only */
/* The hot parts of the hardware layer, and what each level adds to it. */
#ifndef TTBR0_HW_INLINE_H
#define TTBR0_HW_INLINE_H

#include "../arm64/arch.h"

struct ttbr0_cpu {
	struct cpu core;
	u64 level[8];		/* for level.c */
};

/* entry.S sets it. */
register struct ttbr0_cpu *this_ttbr0_cpu asm("x15");

static inline struct cpu *this_cpu(void)
{
	return &this_ttbr0_cpu->core;
}

/* The way out invalidates the TLB instead. */
static inline bool hw_is_inner_asid(u16 asid)
{
	return false;
}

static inline void hw_switch_mm(phys_t root, u16 vmid)
{
	if (LEVEL_HAS_GUESTS) {
		write_sysreg(root | (u64)vmid << TTBR_ASID_SHIFT, vttbr_el2);
		isb();
	}
}

/* Whether this level may execute a word that Linux may not. */
bool level_allows(u32 insn);

#endif /* TTBR0_HW_INLINE_H */
