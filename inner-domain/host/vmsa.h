/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Stage 1 descriptors with a 4K granule, as the Arm architecture defines them.
 * Kept apart from the core's definitions, so that a mistake there shows.
 */
#ifndef HOST_VMSA_H
#define HOST_VMSA_H

#include "frameset.h"

#define D_VALID		(1ULL << 0)
#define D_NOT_BLOCK	(1ULL << 1)
#define D_EL0		(1ULL << 6)
#define D_RDONLY	(1ULL << 7)
#define D_SHARED	(3ULL << 8)
#define D_AF		(1ULL << 10)
#define D_NG		(1ULL << 11)
#define D_ADDRESS	0x0000fffffffff000ULL
#define D_DBM		(1ULL << 51)
#define D_CONTIGUOUS	(1ULL << 52)
#define D_PXN		(1ULL << 53)
#define D_UXN		(1ULL << 54)
#define D_TABLE		(D_VALID | D_NOT_BLOCK)

#define SLOTS		512
#define CONTIGUOUS_RUN	16

static inline u64 slot_size(int level)
{
	return FRAME << 9 * (3 - level);
}

static inline bool d_is_table(u64 desc, int level)
{
	return level < 3 && (desc & D_TABLE) == D_TABLE;
}

static inline bool d_is_leaf(u64 desc, int level)
{
	return level > 0 && (desc & D_TABLE) == (level == 3 ? D_TABLE : D_VALID);
}

static inline bool d_is_writable(u64 desc)
{
	return (desc & D_DBM) || !(desc & D_RDONLY);
}

/* A TLB may take one entry with the contiguous hint for the whole run. */
static inline u64 d_size(u64 desc, int level)
{
	return slot_size(level) * (desc & D_CONTIGUOUS ? CONTIGUOUS_RUN : 1);
}

static inline u64 d_start(u64 desc, int level)
{
	return desc & D_ADDRESS & -d_size(desc, level);
}

#endif /* HOST_VMSA_H */
