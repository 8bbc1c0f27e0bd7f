/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the adapter tells the stub. An image has three parts, each of whole pages:
 * the stub, this table, and the segments of the bundled files. It holds its own
 * stub, so this layout needs no version.
 */
#ifndef STUB_TABLE_H
#define STUB_TABLE_H

#define STUB_SIGRETURN	4
#define STUB_ENTRY	12

#ifndef __ASSEMBLY__
#include <hilps/container.h>

#define PAGE	((u64)HILPS_CONTAINER_PAGE)

/* An array elsewhere in the table. */
struct list {
	u32 at;
	u32 count;
};

/* In whole pages. No two segments share one, since a page can be moved only once. */
struct segment {
	u64 address;
	u64 size;
	u64 stored_size;	/* the rest is zero */
	u64 stored_at;		/* from the end of the table */
	u64 file_offset;
	u32 protection;
	u32 moved;		/* the stub writes this */
};

/* Bytes that the interpreter reads from a library, even when that is already mapped. */
struct excerpt {
	u64 file_offset;
	struct list bytes;
};

struct object {
	struct list segments;	/* in the order of their addresses */
	struct list excerpts;
	u64 entry;
	u64 alignment;		/* zero if it must lie at its own addresses */
	u64 file_size;
	u64 position;		/* the stub writes this */
};

struct name {
	u32 text_at;
	u32 object;
};

enum { PROGRAM, INTERPRETER, FIRST_LIBRARY };

struct table {
	u64 size;
	struct list objects;
	struct list names;	/* the base names of the libraries */
	u64 headers;		/* the address of the program's program headers */
	u64 header_count;
	u64 hook;		/* the address at which the interpreter's trampolines look */
};

static inline u64 page_down(u64 value)
{
	return value & -PAGE;
}

static inline u64 page_up(u64 value)
{
	return page_down(value + PAGE - 1);
}

#endif /* __ASSEMBLY__ */
#endif /* STUB_TABLE_H */
