/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Frame records: the role of each frame of RAM, and who uses it.
 *
 * Locks, in the order in which they are taken:
 *
 * 1. kernel_lock covers all kernel tables, every change of role, and the
 *    references to text.
 * 2. A table's own lock covers its entries and its references, and pins its
 *    role. A parent's comes before its child's.
 *
 * The span counters take no lock, so faults in different processes share none.
 */
#ifndef CORE_FRAME_H
#define CORE_FRAME_H

#include "lock.h"

struct frame {
	struct lock lock;
	u8 role;		/* an enum hilps_role */
	u16 refs;		/* a table: links and CPUs; else executable leaves */
};

#define FRAME_MAX_REFS	0xffff

/*
 * A leaf reaches an aligned span of 4K, 64K, 2M, 32M or 1G. Each such span has
 * one word that counts the writable leaves of just that size, and the tables
 * and the text or sealed frames within it. So a leaf of any size is checked and
 * counted by one atomic update, and a frame changes role by five.
 */
enum span_size { SPAN_4K, SPAN_64K, SPAN_2M, SPAN_32M, SPAN_1G, NR_SPAN_SIZES };

#define SPAN_WRITER	BIT(0)
#define SPAN_WRITERS	GENMASK(25, 0)
#define SPAN_TABLE	BIT(26)
#define SPAN_TABLES	GENMASK(44, 26)
#define SPAN_TEXT	BIT(45)
#define SPAN_TEXTS	GENMASK(63, 45)

/* The records of one contiguous range of RAM. */
struct bank {
	struct hilps_range range;
	struct frame *frames;
	u64 *spans[NR_SPAN_SIZES];
};

extern struct lock kernel_lock;

void frames_init(void);
const struct bank *bank_find(phys_t pa, u64 size);
bool overlaps_ram(phys_t pa, u64 size);
bool is_device(phys_t pa, u64 size);

struct frame *frame_find(phys_t pa);
struct frame *frame_lock(phys_t pa, enum hilps_role role);

static inline unsigned int span_shift(enum span_size size)
{
	return PAGE_SHIFT + 9 * (size / 2) + 4 * (size % 2);
}

static inline u64 *bank_span(const struct bank *bank, phys_t pa, enum span_size size)
{
	unsigned int shift = span_shift(size);

	return &bank->spans[size][(pa >> shift) - (bank->range.start >> shift)];
}

static inline struct frame *bank_frame(const struct bank *bank, phys_t pa)
{
	return &bank->frames[(pa - bank->range.start) >> PAGE_SHIFT];
}

/* Fails, and updates @seen, if the span no longer holds @seen. */
static inline bool span_try_add(u64 *span, u64 *seen, u64 count)
{
	return __atomic_compare_exchange_n(span, seen, *seen + count, true,
					   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static inline void span_sub(u64 *span, u64 count)
{
	__atomic_fetch_sub(span, count, __ATOMIC_RELEASE);
}

static inline bool role_is_table(enum hilps_role role)
{
	return role >= HILPS_ROLE_USER_L0;
}

static inline bool role_is_kernel(enum hilps_role role)
{
	return role >= HILPS_ROLE_KERNEL_L1;
}

static inline unsigned int role_level(enum hilps_role table)
{
	return table % 4;
}

static inline enum hilps_role role_child(enum hilps_role table)
{
	return table + 1;
}

#endif /* CORE_FRAME_H */
