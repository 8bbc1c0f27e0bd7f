/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of the inner domain as a whole, and of each CPU in it. */
#ifndef CORE_DOMAIN_H
#define CORE_DOMAIN_H

#include "base.h"

enum phase {
	PHASE_BOOT,		/* the kernel is trusted; mappings are not counted */
	PHASE_ADOPTING,		/* within lock_down; the other cores wait */
	PHASE_LOCKED,
};

/* Only its own CPU writes one. Others read the counters. */
struct cpu {
	struct hilps_reply reply;
	u64 subject_address;	/* what the checks are looking at */
	u64 subject_value;
	phys_t root;		/* the user root that it holds a reference to, or 0 */
	u64 *args;		/* the kernel can write this page at any time */
	u64 saved[HILPS_REG_TCR];	/* the registers, while it is suspended */
	u64 stats[HILPS_NR_STATS];
};

extern struct hilps_boot boot;
extern enum phase phase;

/* Whether frames have roles, and so protection. */
static inline bool protecting(void)
{
	return boot.mode != HILPS_MODE_OFF;
}

/* Whether every valid entry has been checked, and counts in the records. */
static inline bool checking(void)
{
	return protecting() && phase != PHASE_BOOT;
}

/* The level-1 table for an address of the linear map or the image. */
static inline phys_t kernel_root(u64 va)
{
	return boot.kernel_roots[HILPS_KERNEL_SLOT(va)];
}

/* The hardware layer's three ways in. */
void domain_init(void);
void domain_cpu_started(enum hilps_start start);
void domain_call(u64 a0, u64 a1, u64 a2, u64 a3, u64 nr);

#endif /* CORE_DOMAIN_H */
