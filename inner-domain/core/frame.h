/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Frame records: the role of each frame of RAM, and who uses it.
 *
 * Locks, in the order in which they are taken:
 *
 * 1. kernel_lock covers all kernel tables, every change of role, and the
 *    references to text.
 * 2. A table's own lock covers its entries and its references, and pins its
 *    role. A parent's comes before its child's. Of two at the last level, the
 *    one with the lower address comes first.
 *
 * A service takes its own locks before these.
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

/* Roles from here to 255 are hidden. The services give them their meanings. */
#define ROLE_HIDDEN	16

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

/*
 * With HILPS_HIDING a second word follows: the read-only leaves of just that
 * size, less SPAN_HIDDEN for each hidden frame within. It is negative while the
 * span hides a frame, even if every CPU is about to take a reader back. A fork
 * cannot refuse halfway, so the word is too wide for all of RAM to overflow it.
 * The first word counts a hidden frame as a table, to keep writers out.
 */
#define SPAN_WORDS	(1 + HILPS_HIDING)
#define SPAN_READER	BIT(0)
#define SPAN_HIDDEN	BIT(32)

/* What the short cuts need to know of a bank, in frames. */
struct ordinary_ram {
	u64 first;
	u64 size;
	u64 inner_first;	/* counted from @first */
	u64 inner_size;
	u64 *spans;		/* of 4K */
	struct frame *frames;
};

/* The records of one contiguous range of RAM. */
struct bank {
	struct ordinary_ram ram;
	struct hilps_range range;
	u64 *spans[NR_SPAN_SIZES];
};

extern struct lock kernel_lock;

void frames_init(void);
const struct bank *bank_find(phys_t pa, u64 size);
bool overlaps_ram(phys_t pa, u64 size);
bool is_device(phys_t pa, u64 size);
bool overlaps_guard(phys_t pa, u64 size);

struct frame *frame_search(phys_t pa);
bool frame_wait(struct frame *frame, enum hilps_role role);

/* A frame's number. Bits below a page go to the top, and so far beyond RAM. */
static __always_inline u64 rotate_to_frame(phys_t pa)
{
	return pa >> PAGE_SHIFT | pa << (64 - PAGE_SHIFT);
}

/* NULL unless @pa is the start of a frame of RAM. */
static __always_inline struct frame *frame_find(phys_t pa)
{
	const struct ordinary_ram *ram = &this_cpu()->bank->ram;
	u64 index = rotate_to_frame(pa) - ram->first;

	return likely(index < ram->size) ? &ram->frames[index] : frame_search(pa);
}

static __always_inline bool frame_try_lock(struct frame *frame, enum hilps_role role)
{
	if (unlikely(!try_lock(&frame->lock)))
		return false;
	/* A claim takes no frame lock, so only this orders us after its wipe. */
	if (likely(__atomic_load_n(&frame->role, __ATOMIC_ACQUIRE) == role))
		return true;
	unlock(&frame->lock);
	return false;
}

/*
 * Lock a table that has the given role, or fail. This never waits for a frame
 * in another role, so no argument can upset the order of the locks.
 */
static __always_inline bool frame_lock(struct frame *frame, enum hilps_role role)
{
	return frame_try_lock(frame, role) || frame_wait(frame, role);
}

static inline unsigned int span_shift(enum span_size size)
{
	return PAGE_SHIFT + 9 * (size / 2) + 4 * (size % 2);
}

static inline u64 *bank_span(const struct bank *bank, phys_t pa, enum span_size size)
{
	unsigned int shift = span_shift(size);

	return &bank->spans[size][((pa >> shift) - (bank->range.start >> shift)) * SPAN_WORDS];
}

static inline struct frame *bank_frame(const struct bank *bank, phys_t pa)
{
	return &bank->ram.frames[(pa - bank->range.start) >> PAGE_SHIFT];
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

static inline u64 *span_readers(u64 *span)
{
	return span + 1;
}

static inline bool readers_are_barred(u64 readers)
{
	return readers & BIT(63);
}

/* Only for a caller that holds a leaf of this span, so that nothing in it is hidden. */
static inline void readers_add(u64 *span, u64 count)
{
	if (HILPS_HIDING)
		__atomic_fetch_add(span_readers(span), count, __ATOMIC_RELAXED);
}

static inline void reader_put(u64 *span)
{
	if (HILPS_HIDING)
		span_sub(span_readers(span), SPAN_READER);
}

/* Fails if the span hides a frame. Adding first is shorter than a compare and swap. */
static __always_inline bool reader_try_get(u64 *span)
{
	u64 seen;

	if (!HILPS_HIDING)
		return true;
	seen = __atomic_fetch_add(span_readers(span), SPAN_READER, __ATOMIC_ACQUIRE);
	if (likely(!readers_are_barred(seen)))
		return true;
	reader_put(span);
	return false;
}

static inline bool role_is_hidden(enum hilps_role role)
{
	return HILPS_HIDING && role >= ROLE_HIDDEN;
}

/* @frame may be NULL. Only kernel_lock keeps the answer true. */
static inline bool frame_is_hidden(const struct frame *frame)
{
	return HILPS_HIDING && frame && role_is_hidden(READ_ONCE(frame->role));
}

static inline bool role_is_table(enum hilps_role role)
{
	return role >= HILPS_ROLE_USER_L0 && !role_is_hidden(role);
}

static inline bool role_is_kernel(enum hilps_role role)
{
	return role >= HILPS_ROLE_KERNEL_L1 && !role_is_hidden(role);
}

/* Where a hypervisor is the kernel, a user's tables are a guest's, of stage 2. */
static inline bool role_is_stage2(enum hilps_role table)
{
	return LEVEL_HAS_GUESTS && !role_is_kernel(table);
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
