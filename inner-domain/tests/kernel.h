/* SPDX-License-Identifier: GPL-2.0-only */
/* The fake kernel: its memory, its boot, and the things that it asks for. */
#ifndef TESTS_KERNEL_H
#define TESTS_KERNEL_H

#include "call.h"

/* Tables that are claimed before lock-down. Only the first is linked. */
#define VMALLOC_TABLE	0x40020000ULL
#define EARLY_ROOT	0x40021000ULL

/* Free frames with a linear alias. The first of the second lot starts a 32M span. */
#define POOL(n)		(0x40100000ULL + (n) * FRAME)
#define POOL_FRAMES	24
#define FAR_POOL(n)	(0x42000000ULL + (n) * FRAME)
#define FAR_POOL_FRAMES	4

/* Attributes of leaves. KERNEL_RW and USER_RW are clean, and so only DBM tells. */
#define KERNEL_RO	(D_AF | D_SHARED | D_UXN | D_PXN | D_RDONLY)
#define KERNEL_RW	(KERNEL_RO | D_DBM)
#define KERNEL_DIRTY	(KERNEL_RO & ~D_RDONLY)
#define KERNEL_EXEC	(KERNEL_RO & ~D_PXN)
#define USER_RO		(KERNEL_RO | D_EL0 | D_NG)
#define USER_RW		(USER_RO | D_DBM)

/* EnIA, EnIB, EnDA, EnDB and TCF0. */
#define SCTLR_PER_TASK	0xc0c8002000ULL

/* Power on and build the tables. The kernel is still trusted afterwards. */
void kernel_start(enum hilps_mode boot_mode);
/* Returns the status, since a test may have spoilt the tables. */
u64 kernel_lock_down(void);
void kernel_boot(enum hilps_mode boot_mode);
/* Give more of the pool a linear alias. It can have 256 frames. */
void kernel_grow_pool(unsigned int frames);
extern unsigned int pool_frames;
/* Undo everything, and fail if the inner domain still holds on to any frame. */
void kernel_unwind(void);

/* The address of the level-3 entry for @pa in the linear map, or 0. */
u64 linear_entry(u64 pa);
/* Whether that entry maps @pa, and nothing else. */
bool has_alias(u64 pa);
/* As linear_entry(), in the image, at any level. */
u64 image_entry(u64 pa, int level);
/* Whether the image maps @pa where it did at boot. */
bool image_maps(u64 pa);

static inline u64 slot_of(u64 table, unsigned int index)
{
	return table + index * sizeof(u64);
}

static inline u64 page(u64 pa, u64 attributes)
{
	return pa | attributes | D_TABLE;
}

static inline u64 block(u64 pa, u64 attributes)
{
	return pa | attributes | D_VALID;
}

static inline u64 link_to(u64 table)
{
	return table | D_TABLE;
}

#endif /* TESTS_KERNEL_H */
