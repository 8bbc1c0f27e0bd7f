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
	u64 stats[HILPS_NR_STATS];
	u64 status;		/* these three go into the reply, and are 0 between calls */
	u64 address;
	u64 value;
	u64 subject_address;	/* what the checks are looking at */
	u64 subject_value;
	struct frame *root;	/* the user root that it holds a reference to, or NULL */
	const struct bank *bank;	/* the last one that it looked up */
	u64 *args;		/* the kernel can write this page at any time */
	struct ring *ring;	/* the watch service's */
	u64 last_space;		/* the serial number of the one whose pages its TLB may hold */
	u64 saved[HILPS_REG_TCR];	/* the registers, while it is suspended */
};

extern struct hilps_boot boot;
extern enum phase phase;
extern bool checks_begun;

/* Whether frames have roles, and so protection. */
static inline bool protecting(void)
{
	return boot.mode != HILPS_MODE_OFF;
}

/* Whether every valid entry has been checked, and counts in the records. */
static inline bool checking(void)
{
	return likely(checks_begun);
}

/* The level-1 table for an address of the linear map or the image. */
static inline phys_t kernel_root(u64 va)
{
	return boot.kernel_roots[HILPS_KERNEL_SLOT(va)];
}

static inline void tally(struct cpu *cpu, u64 stat)
{
	WRITE_ONCE(cpu->stats[stat], cpu->stats[stat] + 1);
}

/* The hardware layer's ways in. */
void domain_init(void);
void domain_cpu_started(enum hilps_start start);
/* Returns the result. If that leaves a status, domain_reply() must follow. */
u64 domain_call(u64 a0, u64 a1, u64 a2, u64 nr);
void domain_reply(struct hilps_reply *reply, u64 result);

#endif /* CORE_DOMAIN_H */
