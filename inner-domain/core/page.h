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

static __always_inline u64 page_index(const struct ordinary_ram *ram, u64 desc)
{
	return ((desc & DESC_ADDRESS) >> PAGE_SHIFT) - ram->first;
}

static __always_inline u64 *page_span(const struct ordinary_ram *ram, u64 index)
{
	return &ram->spans[index * SPAN_WORDS];
}

/* @kind is KERNEL_PAGE or USER_PAGE. */
static __always_inline bool page_try_get(const struct ordinary_ram *ram, u64 desc, u64 kind)
{
	/* A wrong bit leaves something above the address or below it, and so a huge index. */
	u64 wrong = (desc ^ kind) & (kind | DESC_RES0 | DESC_CONT | DESC_ADDRESS);
	u64 index = rotate_to_frame(wrong) - ram->first, seen;

	if (unlikely(index >= ram->size) || unlikely(index - ram->inner_first < ram->inner_size))
		return false;
	if (!desc_is_writable(desc))
		return reader_try_get(page_span(ram, index));

	seen = READ_ONCE(*page_span(ram, index));
	return seen < SPAN_WRITERS && span_try_add(page_span(ram, index), &seen, SPAN_WRITER);
}

/* Whether a valid entry that has been accepted reaches one frame, of this RAM. */
static __always_inline bool page_is_alone(const struct ordinary_ram *ram, u64 desc)
{
	return likely(!(desc & DESC_CONT) && page_index(ram, desc) < ram->size);
}

static __always_inline bool page_is_writer(u64 desc)
{
	return (desc & DESC_VALID) && desc_is_writable(desc);
}

static __always_inline bool page_is_counted(u64 desc)
{
	return HILPS_HIDING ? desc & DESC_VALID : page_is_writer(desc);
}

static __always_inline void page_put_alone(const struct ordinary_ram *ram, u64 desc)
{
	if (page_is_writer(desc))
		span_sub(page_span(ram, page_index(ram, desc)), SPAN_WRITER);
	else if (desc & DESC_VALID)
		reader_put(page_span(ram, page_index(ram, desc)));
}

/* For any entry of a user table of the last level. */
static __always_inline void page_put(const struct ordinary_ram *ram, u64 desc)
{
	if (!page_is_counted(desc))
		return;
	if (page_is_alone(ram, desc))
		page_put_alone(ram, desc);
	else
		leaf_put(HILPS_ROLE_USER_L3, desc);
}

/* Count read-only copies of any such entry. It must hold its own reference until then. */
static __always_inline void page_share(const struct ordinary_ram *ram, u64 desc, u64 copies)
{
	if (!HILPS_HIDING || !(desc & DESC_VALID))
		return;
	if (page_is_alone(ram, desc))
		readers_add(page_span(ram, page_index(ram, desc)), copies);
	else
		leaf_share(HILPS_ROLE_USER_L3, desc, copies);
}

#endif /* CORE_PAGE_H */
