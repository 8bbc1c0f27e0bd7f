/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The memory of a protected process. It runs on private tables, which lie in
 * frames that the kernel has given up. The kernel keeps its own tables for it as
 * for any process, but they are never loaded.
 *
 * protect_lock covers everything in this service but a running thread's context.
 */
#ifndef PROTECT_SPACE_H
#define PROTECT_SPACE_H

#include "private.h"

/* What a page holds when it is first used. All but the last are private. */
enum region_kind {
	REGION_NONE,
	REGION_ZEROES,
	REGION_IMAGE,
	REGION_FILE,		/* whatever the kernel has put there */
	REGION_SHARED,
};

struct region {
	u64 start, end;
	u64 origin;		/* in the image: where its first page would lie */
	u32 kind;
	u32 prot;
};

#define REGIONS_PER_FRAME	(PAGE_SIZE / sizeof(struct region))

/*
 * Three trees of one shape. In the first, which the MMU walks, an entry is 0 for
 * a page that has never been used, and an even nonce for one that the kernel has.
 * The others then hold the halves of its tag. So a page comes back only as the
 * last version of itself, at its own address, in its own space.
 */
enum tree { TREE_PAGES, TREE_TAGS, NR_TREES = TREE_TAGS + 2 };

struct space;
struct sweep;

typedef u64 visitor(struct space *space, u64 va, u64 *entry, const struct sweep *sweep);

/* Work on a range of pages, which takes many calls. */
struct sweep {
	visitor *visit;
	u64 va, end;
	u64 distance;		/* for a move */
	struct space *child;	/* for a fork */
};

struct space {
	struct space *next, *previous;	/* a ring of all, with a child after its parent */
	u64 serial;
	u64 threads;
	enum { SPACE_OPEN, SPACE_FORKING, SPACE_LIVE, SPACE_STOPPED } state;
	phys_t roots[NR_TREES];
	struct thread *owner;	/* of the one call that is changing its mappings */
	struct sweep sweep;	/* that call's */
	u64 nr_regions;
	struct region *regions[HILPS_MAX_REGIONS / REGIONS_PER_FRAME];
	struct hilps_container header;

	/* A fork copies these. */
	struct inheritance {
		struct key image_key;
		u64 sigreturn;
		u64 heap, brk;
		struct handler {
			u64 now, before;
			bool on_altstack;
		} handlers[NR_SIGNALS];
	} own;
};

static inline u64 page_align(u64 va)
{
	return (va + PAGE_SIZE - 1) & PAGE_MASK;
}

static inline bool is_user_range(u64 start, u64 size)
{
	return size && !((start | size) & ~PAGE_MASK) &&
	       range_holds(&(struct hilps_range){ PAGE_SIZE, user_limit() }, start, size);
}

/* regions.c */
const struct region *region_at(struct space *space, u64 va);
bool regions_are_free(struct space *space, u64 start, u64 size);
bool regions_cover(struct space *space, u64 start, u64 end, u32 *kinds);
bool regions_are_full(const struct space *space);
bool regions_reserve(struct space *space, u64 more);
void regions_set(struct space *space, struct region region);
void regions_protect(struct space *space, u64 start, u64 end, u32 prot);
void regions_copy(struct space *to, struct space *from);

/* pages.c */
u64 page_map(struct space *space, u64 need, phys_t pa);
u64 page_expose(phys_t pa);
visitor page_evict, page_drop, page_move, page_fork;

/* memory.c */
u64 memory_fault(struct space *space, u64 va, u32 prot);
u64 memory_find(struct space *space, u64 va, bool write, void **pointer);
u64 memory_read(struct space *space, u64 va, void *to, u64 size);
u64 memory_write(struct space *space, u64 va, const void *from, u64 size);

/* space.c */
extern struct space *spaces;
u64 space_frames(u64 nr_regions);
bool spaces_are_full(void);
u64 space_open(const struct hilps_container *header, const struct key *key);
u64 space_start(struct space *space);
struct space *space_fork(struct space *parent);
u64 space_sweep(struct space *space, struct sweep *sweep);
u64 space_stop(struct space *space);
u64 space_wipe(struct space *space);
u64 space_end(struct space *space);

#endif /* PROTECT_SPACE_H */
