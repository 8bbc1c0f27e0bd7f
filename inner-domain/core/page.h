/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A short cut for the commonest entry: one page of ordinary RAM, that the kernel
 * cannot execute. It takes only what leaf.c would take with nothing to say, and
 * counts it in the same way. It refuses nothing: all else goes on to leaf.c.
 */
#ifndef CORE_PAGE_H
#define CORE_PAGE_H

#include "descriptor.h"
#include "entry.h"

#define KERNEL_PAGE	(DESC_TABLE | DESC_PXN)
#define USER_PAGE	(KERNEL_PAGE | DESC_NG)

/* A copy of this stays in registers through a loop. */
static __always_inline struct ordinary_ram ordinary_ram(void)
{
	return this_cpu()->bank->ram;
}

/*
 * The frame's place in this RAM, if @desc has the bits in @set and none in @clear. A wrong
 * bit leaves something above the address or below it, and so a huge index.
 */
static __always_inline u64 page_index(const struct ordinary_ram *ram, u64 desc, u64 set, u64 clear)
{
	u64 first = set + (ram->first << PAGE_SHIFT);

	/* Or compilers subtract its two parts in turn. */
	asm("" : "+r" (first));
	return rotate_to_frame((desc & (set | clear | DESC_ADDRESS)) - first);
}

static __always_inline u64 *page_span(const struct ordinary_ram *ram, u64 index)
{
	u64 *span = &ram->spans[index * SPAN_WORDS];

	/* Or compilers shift the index in an instruction of its own, to share it. */
	if (HILPS_HIDING)
		asm("" : "+r" (span));
	return span;
}

/* @kind is KERNEL_PAGE or USER_PAGE. */
static __always_inline bool page_try_get(const struct ordinary_ram *ram, u64 desc, u64 kind)
{
	u64 index = page_index(ram, desc, kind, DESC_RES0 | DESC_CONT), seen, *span;

	if (unlikely(index >= ram->size) || unlikely(index - ram->inner_first < ram->inner_size))
		return false;
	span = page_span(ram, index);
	if (!desc_is_writable(desc))
		return reader_try_get(span);

	seen = READ_ONCE(*span);
	return seen < SPAN_WRITERS && span_try_add(span, &seen, SPAN_WRITER);
}

/* Whether an entry that has been accepted is valid and reaches one frame, of this RAM. */
static __always_inline bool page_is_alone(const struct ordinary_ram *ram, u64 desc)
{
	return likely(page_index(ram, desc, DESC_VALID, DESC_CONT) < ram->size);
}

static __always_inline u64 *lone_span(const struct ordinary_ram *ram, u64 desc)
{
	return page_span(ram, page_index(ram, desc, DESC_VALID, DESC_CONT));
}

static __always_inline bool page_is_writer(u64 desc)
{
	return (desc & DESC_VALID) && desc_is_writable(desc);
}

static __always_inline bool page_is_counted(u64 desc)
{
	return HILPS_HIDING ? desc & DESC_VALID : page_is_writer(desc);
}

static __always_inline void page_uncount(u64 *span, u64 desc)
{
	if (desc_is_writable(desc))
		span_sub(span, SPAN_WRITER);
	else
		reader_put(span);
}

static __always_inline void page_put_alone(const struct ordinary_ram *ram, u64 desc)
{
	if (page_is_counted(desc))
		page_uncount(lone_span(ram, desc), desc);
}

/* For any entry of a user table of the last level. */
static __always_inline void page_put(const struct ordinary_ram *ram, u64 desc)
{
	if (!HILPS_HIDING && !page_is_writer(desc))
		return;
	if (page_is_alone(ram, desc))
		page_uncount(lone_span(ram, desc), desc);
	else if (desc & DESC_VALID)
		leaf_put(HILPS_ROLE_USER_L3, desc);
}

/* Count a copy of any such entry that is not a writer. */
static __always_inline void page_share(const struct ordinary_ram *ram, u64 desc)
{
	if (!HILPS_HIDING || !(desc & DESC_VALID))
		return;
	if (page_is_alone(ram, desc))
		readers_add(lone_span(ram, desc), SPAN_READER);
	else
		leaf_share(HILPS_ROLE_USER_L3, desc, SPAN_READER);
}

/* A writer -> two readers. They come first, or its frame could be hidden in between. */
static __always_inline void page_split(const struct ordinary_ram *ram, u64 desc)
{
	if (page_is_alone(ram, desc)) {
		u64 *span = lone_span(ram, desc);

		readers_add(span, 2 * SPAN_READER);
		span_sub(span, SPAN_WRITER);
		return;
	}
	if (HILPS_HIDING)
		leaf_share(HILPS_ROLE_USER_L3, desc, 2 * SPAN_READER);
	leaf_put(HILPS_ROLE_USER_L3, desc);
}

#endif /* CORE_PAGE_H */
