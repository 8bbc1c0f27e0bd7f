/* SPDX-License-Identifier: GPL-2.0-only */
/* VMSAv8-64 descriptors, with 4 KiB pages and 48 address bits. */
#ifndef CORE_DESCRIPTOR_H
#define CORE_DESCRIPTOR_H

#include "base.h"

#define DESC_VALID	BIT(0)
#define DESC_TYPE	GENMASK(1, 0)
#define DESC_TABLE	3		/* at level 3, a page */
#define DESC_RDONLY	BIT(7)		/* at stage 2, the opposite */
#define DESC_AF		BIT(10)
#define DESC_NG		BIT(11)
#define DESC_ADDRESS	GENMASK(47, 12)
#define DESC_RES0	GENMASK(49, 48)
#define DESC_DBM	BIT(51)
#define DESC_CONT	BIT(52)
#define DESC_PXN	BIT(LEVEL_EL == 1 ? 53 : 54)	/* with no EL0, there is one such bit */
#define DESC_UXN	BIT(54)
#define DESC_WAS_DIRTY	BIT(55)		/* for software */
#define DESC_NS_TABLE	BIT(63)

/* A secure walk that went on in non-secure memory would leave the checked tables. */
#define DESC_TABLE_RES0	(GENMASK(51, 48) | (LEVEL_IS_SECURE ? DESC_NS_TABLE : 0))

#define KERNEL_ROOT_LEVEL 1
#define LAST_LEVEL	3
#define TABLE_ENTRIES	512
#define CONT_SHIFT	4

static inline unsigned int level_shift(unsigned int level)
{
	return PAGE_SHIFT + 9 * (LAST_LEVEL - level);
}

/* The address of the entry for @va, in the table that @desc points at. */
static inline phys_t desc_entry(u64 desc, unsigned int level, u64 va)
{
	return (desc & DESC_ADDRESS) + (va >> level_shift(level)) % TABLE_ENTRIES * sizeof(desc);
}

static inline bool desc_is_table(u64 desc, unsigned int level)
{
	return level < LAST_LEVEL && (desc & DESC_TYPE) == DESC_TABLE;
}

/* With DBM set, the hardware itself clears RDONLY on a store. */
static inline bool desc_is_writable(u64 desc)
{
	return (desc & DESC_DBM) || !(desc & DESC_RDONLY);
}

#endif /* CORE_DESCRIPTOR_H */
