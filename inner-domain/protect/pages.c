// SPDX-License-Identifier: GPL-2.0-only
/*
 * A private page lies either in a hidden frame, in plain text, or with the kernel,
 * encrypted. A frame's references are the spaces that map it. Only a fork adds
 * one, so they all have it at the same address, and none can write to it.
 */
#include "../core/entry.h"
#include "space.h"

static struct key swap_key;
static u64 last_nonce;

static bool is_hidden(u64 desc)
{
	return (desc & (DESC_VALID | DESC_OUTER)) == DESC_VALID;
}

/* Its tag has a place too, so that a page can go without a frame to spare. */
static u64 *make_entry(struct space *space, u64 va)
{
	for (enum tree tree = TREE_TAGS; tree < NR_TREES; tree++)
		if (!tree_make(space->roots[tree], va))
			return NULL;
	return tree_make(space->roots[TREE_PAGES], va);
}

static struct tag load_tag(const struct space *space, u64 va)
{
	struct tag tag;

	for (unsigned int i = 0; i < 2; i++)
		memcpy(&tag.bytes[8 * i], tree_find(space->roots[TREE_TAGS + i], va), 8);
	return tag;
}

static void store_tag(struct space *space, u64 va, struct tag tag)
{
	for (unsigned int i = 0; i < 2; i++)
		memcpy(tree_find(space->roots[TREE_TAGS + i], va), &tag.bytes[8 * i], 8);
}

static u64 new_nonce(void)
{
	if (!last_nonce)
		random_bytes(&swap_key, sizeof(swap_key));
	last_nonce += 2;
	return last_nonce;
}

/* Take a frame from all that map it at @va, looking from @first on. Fails if none does. */
static bool expose(struct space *first, u64 va, phys_t pa)
{
	struct frame *frame = frame_find(pa);
	u64 nonce = new_nonce(), holders = 0;
	struct space *space = first;
	struct tag tag;

	do {
		u64 *entry = tree_find(space->roots[TREE_PAGES], va);

		if (entry && is_hidden(*entry) && (*entry & DESC_ADDRESS) == pa) {
			WRITE_ONCE(*entry, nonce);
			holders++;
		}
		space = space->next;
	} while (holders < frame->refs && space != first);
	if (!holders)
		return false;

	hw_flush_private_tlbs();
	tag = page_encrypt(window(pa), &swap_key, nonce);
	for (space = first; holders; space = space->next) {
		u64 *entry = tree_find(space->roots[TREE_PAGES], va);

		if (entry && *entry == nonce) {
			store_tag(space, va, tag);
			holders--;
		}
	}
	frame->refs = 0;
	frame_reveal(pa);
	return true;
}

/* The kernel asks when it faults on the frame, which may have come back since. */
u64 page_expose(phys_t pa)
{
	const struct frame *frame = frame_find(pa);
	u64 va;

	if (!record_find(pa, ROLE_PAGE))
		return frame && !frame_is_hidden(frame) ? HILPS_DONE : HILPS_SKIP;
	va = frame_note(pa);
	return refuse_if(HILPS_RULE_CALL, !expose(spaces, va % user_limit(), pa)) ?
	       HILPS_FAILED : HILPS_DONE;
}

u64 page_drop(struct space *space, u64 va, u64 *entry, const struct sweep *sweep)
{
	u64 desc = *entry;

	WRITE_ONCE(*entry, 0);
	if (!(desc & DESC_VALID))
		return HILPS_DONE;

	hw_flush_private_tlbs();
	if (desc & DESC_OUTER)
		leaf_put(HILPS_ROLE_USER_L3, desc);
	else if (!--frame_find(desc & DESC_ADDRESS)->refs)
		wipe_and_reveal(desc & DESC_ADDRESS);
	return HILPS_DONE;
}

/* One page is as much encryption as a call should do. */
u64 page_evict(struct space *space, u64 va, u64 *entry, const struct sweep *sweep)
{
	if (is_hidden(*entry)) {
		expose(space, va, *entry & DESC_ADDRESS);
		return HILPS_AGAIN;
	}
	return *entry & DESC_VALID ? page_drop(space, va, entry, sweep) : HILPS_DONE;
}

/* Give @to the same private page as @from has. */
static u64 copy_entry(struct space *to, u64 to_va, struct space *from, u64 va, u64 *entry)
{
	u64 *copy = make_entry(to, to_va);

	if (!copy)
		return HILPS_NEEDS_FRAMES;
	if (*entry & DESC_VALID) {
		frame_find(*entry & DESC_ADDRESS)->refs++;
		WRITE_ONCE(*entry, *entry | DESC_RDONLY);
	} else {
		store_tag(to, to_va, load_tag(from, va));
	}
	*copy = *entry;
	return HILPS_DONE;
}

u64 page_move(struct space *space, u64 va, u64 *entry, const struct sweep *sweep)
{
	u64 outcome = page_evict(space, va, entry, sweep);

	if (!outcome && *entry)
		outcome = copy_entry(space, va + sweep->distance, space, va, entry);
	if (!outcome)
		*entry = 0;
	return outcome;
}

u64 page_fork(struct space *space, u64 va, u64 *entry, const struct sweep *sweep)
{
	if ((*entry & DESC_VALID) && (*entry & DESC_OUTER))
		return HILPS_DONE;
	return copy_entry(sweep->child, va, space, va, entry);
}

/* The kernel wants to know of the first write, so a page is only writable if it says so. */
static u64 map_shared(struct space *space, u64 va, bool write, phys_t pa)
{
	u64 desc = make_desc(pa, write ? PROT_WRITE : 0) | DESC_OUTER;
	u64 *entry = tree_make(space->roots[TREE_PAGES], va);

	if (!entry)
		return HILPS_NEEDS_FRAMES;
	if (!leaf_get(HILPS_ROLE_USER_L3, desc))
		return HILPS_FAILED;
	page_drop(space, va, entry, NULL);
	WRITE_ONCE(*entry, desc);
	hw_publish();
	return HILPS_DONE;
}

/* Put the plain text into a frame that has just been hidden, or fail. */
static bool fill(struct space *space, const struct region *region, u64 va, u64 old, void *page)
{
	struct tag tag;

	if (old & DESC_VALID) {
		memcpy(page, window(old & DESC_ADDRESS), PAGE_SIZE);
	} else if (old) {
		tag = load_tag(space, va);
		return page_decrypt(page, &swap_key, old, &tag);
	} else if (region->kind == REGION_IMAGE) {
		memcpy(&tag, this_cpu()->args, sizeof(tag));
		barrier();
		return page_decrypt(page, &space->own.image_key,
				    (va - region->origin) / PAGE_SIZE, &tag);
	} else if (region->kind == REGION_ZEROES) {
		memset(page, 0, PAGE_SIZE);
	}
	return true;
}

static u64 map_private(struct space *space, const struct region *region, u64 need, phys_t pa)
{
	u64 va = need & PAGE_MASK, *entry = make_entry(space, va);

	if (!entry)
		return HILPS_NEEDS_FRAMES;

	if ((*entry & DESC_VALID) && (*entry & DESC_ADDRESS) == pa) {
		if (frame_find(pa)->refs > 1)
			return page_evict(space, va, entry, NULL);
		WRITE_ONCE(*entry, make_desc(pa, region->prot));
		hw_flush_private_tlbs();
		return HILPS_DONE;
	}

	/* A running thread's stores would be lost from a copy. */
	if (*entry & DESC_VALID ? !(*entry & DESC_RDONLY) : need & HILPS_COPY_PAGE)
		return HILPS_SKIP;

	if (!frame_hide(pa, ROLE_PAGE, va))
		return HILPS_FAILED;
	examine(va, pa);
	if (refuse_if(HILPS_RULE_PAGE, !fill(space, region, va, *entry, window(pa)))) {
		wipe_and_reveal(pa);
		return space_stop(space);
	}

	if (region->prot & PROT_EXEC) {
		hw_flush_dcache(window(pa), PAGE_SIZE);
		hw_flush_icaches();
	}
	page_drop(space, va, entry, NULL);
	frame_find(pa)->refs = 1;
	hw_publish();
	WRITE_ONCE(*entry, make_desc(pa, region->prot));
	hw_publish();
	return HILPS_DONE;
}

/* If the page is in another frame, it is copied: that is how a fork's pages part. */
u64 page_map(struct space *space, u64 need, phys_t pa)
{
	const bool write = need & HILPS_FOR_WRITE;
	const u64 va = need & PAGE_MASK;
	u64 outcome = memory_fault(space, va, write ? PROT_WRITE : PROT_READ);
	const struct region *region = region_at(space, va);

	examine(va, pa);
	if (space->state == SPACE_STOPPED ||
	    refuse_if(HILPS_RULE_CALL, space->state != SPACE_LIVE || space->sweep.visit) ||
	    refuse_if(HILPS_RULE_CALL, !frame_find(pa)))
		return HILPS_FAILED;
	/* Another thread may have changed the mapping since the need arose. */
	if (HILPS_OUTCOME(outcome) == HILPS_BAD_ADDRESS || ((outcome ^ need) & HILPS_SHARED_PAGE))
		return outcome;
	if (region->kind == REGION_SHARED)
		return map_shared(space, va, write, pa);
	return map_private(space, region, need, pa);
}
