/* SPDX-License-Identifier: GPL-2.0-only */
/* What the assembly and the C of the hardware layer share. */
#ifndef EL1_EL1_H
#define EL1_EL1_H

#include "../arm64/offsets.h"

#define TCR_T0SZ_MASK		0x3f
#define TCR_EPD0		(1 << 7)
#define TCR_T1SZ_SHIFT		16
#define TCR_A1			(1 << 22)
/* The bits in which the inner TCR differs from the outer one. */
#define TCR_INNER_FLIP		(((HILPS_OUTER_T1SZ ^ HILPS_INNER_T1SZ) << TCR_T1SZ_SHIFT) | \
				 TCR_A1 | TCR_EPD0)

/* struct el1_cpu tops each CPU's area, and its stack grows down from there. */
#define CPU_OFFSET		(HILPS_CPU_SIZE - 512)
#define CPU_STATUS		368
#define CPU_ZEROES		472
#define CPU_OUTER_TCR		488
#define CPU_HAS_SSBS		504

/* struct context */
#define CONTEXT_SP		248
#define CONTEXT_PSTATE		264
#define CONTEXT_ESR		280
#define CONTEXT_FPSR		296
#define CONTEXT_V		304

/* An open hash table from the affinity in MPIDR to struct el1_cpu. */
#define CPU_HASH_FACTOR		0x9e3779b1
#define CPU_HASH_SHIFT		23
#define CPU_HASH_SLOTS		((1 << (32 - CPU_HASH_SHIFT)) + HILPS_MAX_CPUS)

/* Instructions in gate.S whose operands are only known at boot. */
#define SITE_INNER_TCR		0	/* movz and three movk */
#define SITE_OUTER_TCR		1
#define SITE_HANDLER		2	/* the same, for boot.handlers[][] */
#define SITE_SHORT_HANDLER	3	/* movn and two movk */
#define SITE_OUTER_CHECK	4	/* sub, sub, ror, sub, sub, ror, sub, sub */
#define SITE_BHB_LOOPS		5	/* movz */
#define SITE_SKIP_FLUSH		6	/* a way out in two instructions, or nops to flush */

#ifndef __ASSEMBLY__

#include "../core/hw.h"

struct cpu_slot {
	u64 key;
	struct el1_cpu *cpu;
};

struct gate_site {
	u16 offset;
	u8 kind;
	u8 index;
};

extern struct cpu_slot cpu_slots[CPU_HASH_SLOTS];
extern const u64 gate_exit_address;
extern u64 bhb_loop_count;
extern const struct gate_site gate_sites[], gate_sites_end[];

/* entry.S calls these. */
void el1_boot(void);
u64 el1_cpu_started(enum hilps_start start);

#endif /* __ASSEMBLY__ */
#endif /* EL1_EL1_H */
