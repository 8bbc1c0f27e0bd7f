/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of level.h that all levels with one translation base share. */
#ifndef TTBR0_LAYOUT_H
#define TTBR0_LAYOUT_H

#include <hilps/ttbr0.h>

#define LEVEL_GATE		HILPS_TTBR0_GATE
#define LEVEL_INNER		HILPS_TTBR0_INNER
#define LEVEL_VECTORS(n)	HILPS_TTBR0_VECTORS
#define LEVEL_NR_VECTORS	1
#define LEVEL_ROOT_ENTRIES	HILPS_TTBR0_ROOT_ENTRIES
#define LEVEL_HAS_PROCESSES	0

/* 4 KiB granules, and walks that are cached and inner shareable. */
#define TCR_WALKS		0x3500
#define OUTER_TCR		(LEVEL_TCR | TCR_WALKS | HILPS_TTBR0_OUTER_T0SZ)
#define INNER_TCR		(LEVEL_TCR | TCR_WALKS | HILPS_TTBR0_INNER_T0SZ)

/* At EL2 and EL3: the reserved ones, and 40 bits of physical address. */
#define TCR_ONE_RANGE		0x80820000
#define SCTLR_ONE_RANGE		0x30c50830
#define SCTLR_EL1_RES1		0x30d00800
/* M, A, C, SA, I, WXN */
#define SCTLR_ON		0x8100f

/* struct ttbr0_cpu tops each CPU's area, and its stack grows down from there. */
#define CPU_OFFSET		(HILPS_CPU_SIZE - 1024)

#endif /* TTBR0_LAYOUT_H */
