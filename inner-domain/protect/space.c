// SPDX-License-Identifier: GPL-2.0-only
/* The life of a space. */
#include "thread.h"

/* Entries, or runs of empty ones, for each call. */
#define SWEEP_STEPS	8
/* The kernel sizes the stack, and must not put anything where it would overflow to. */
#define STACK_GUARD	BIT(20)

_Static_assert(sizeof(struct space) <= PAGE_SIZE, "a record takes one frame");

struct space *spaces;
static u64 nr_spaces;

static struct space *space_alloc(struct space *after)
{
	struct space *space = record_alloc(ROLE_SPACE);

	space->serial = new_serial();
	for (enum tree tree = 0; tree < NR_TREES; tree++)
		space->roots[tree] = address_of(record_alloc(ROLE_RECORDS));

	space->previous = after ?: space;
	space->next = after ? after->next : space;
	space->previous->next = space;
	space->next->previous = space;
	spaces = space;
	nr_spaces++;
	return space;
}

static void space_free(struct space *space)
{
	space->previous->next = space->next;
	space->next->previous = space->previous;
	spaces = --nr_spaces ? space->next : NULL;

	for (enum tree tree = 0; tree < NR_TREES; tree++)
		record_free(window(space->roots[tree]));
	for (u64 i = 0; i < ARRAY_SIZE(space->regions) && space->regions[i]; i++)
		record_free(space->regions[i]);
	record_free(space);
}

/* For a new space with that many regions, and for its first thread. */
u64 space_frames(u64 nr_regions)
{
	return 1 + NR_TREES + nr_regions / REGIONS_PER_FRAME + 2 + 1;
}

bool spaces_are_full(void)
{
	return nr_spaces == HILPS_MAX_SPACES;
}

u64 space_open(const struct hilps_container *header, const struct key *key)
{
	struct space *space;

	if (refuse_if(HILPS_RULE_CALL, spaces_are_full()))
		return HILPS_FAILED;
	if (!records_spare(space_frames(0)))
		return HILPS_NEEDS_FRAMES;

	space = space_alloc(spaces);
	regions_reserve(space, 0);
	space->header = *header;
	space->own.image_key = *key;
	return HILPS_DONE | address_of(space);
}

static bool add_region(struct space *space, u64 start, u64 size, enum region_kind kind, u32 prot)
{
	examine(start, size);
	if (refuse_if(HILPS_RULE_RESULT, !regions_are_free(space, start, size)))
		return false;
	regions_set(space, (struct region){ start, start + size, start, kind, prot });
	return true;
}

/* The kernel says where all of it lies, but not what is in it. */
u64 space_start(struct space *space)
{
	const struct hilps_container *header = &space->header;
	struct hilps_start_registers *start;
	struct hilps_start_layout layout;
	struct thread *thread;

	if (refuse_if(HILPS_RULE_CALL, space->state != SPACE_OPEN))
		return HILPS_FAILED;
	if (!records_spare(1))
		return HILPS_NEEDS_FRAMES;

	memcpy(&layout, this_cpu()->args, sizeof(layout));
	barrier();
	start = &layout.registers;
	if (!add_region(space, layout.image, header->pages * PAGE_SIZE, REGION_IMAGE, PROT_READ) ||
	    !add_region(space, layout.stack, start->area - layout.stack, REGION_ZEROES,
			PROT_READ | PROT_WRITE) ||
	    !add_region(space, layout.stack - STACK_GUARD, STACK_GUARD, REGION_ZEROES, 0) ||
	    !add_region(space, start->area, start->area_size, REGION_SHARED, PROT_READ) ||
	    refuse_if(HILPS_RULE_RESULT, !regions_are_free(space, layout.brk, PAGE_SIZE)))
		return space_stop(space);

	regions_protect(space, layout.image, layout.image + header->text_pages * PAGE_SIZE,
			PROT_READ | PROT_EXEC);
	space->own.sigreturn = layout.image + header->sigreturn;
	space->own.heap = layout.brk;
	space->own.brk = layout.brk;
	space->state = SPACE_LIVE;

	random_bytes(start->random, sizeof(start->random));
	thread = thread_alloc(space);
	memcpy(thread->context.regs.x, start, sizeof(*start));
	thread->context.regs.sp = start->area;
	thread->context.regs.pc = layout.image + header->entry;
	return HILPS_DONE | address_of(thread);
}

/* The child comes to life, and can be ended, once the parent's sweep is over. */
struct space *space_fork(struct space *parent)
{
	struct space *child = space_alloc(parent);

	child->state = SPACE_FORKING;
	child->own = parent->own;
	regions_copy(child, parent);
	parent->sweep = (struct sweep){ page_fork, 0, user_limit(), .child = child };
	return child;
}

/* Go on with a sweep. It has no visitor once it is over. */
u64 space_sweep(struct space *space, struct sweep *sweep)
{
	u64 outcome = HILPS_DONE;

	for (unsigned int i = 0; i < SWEEP_STEPS && sweep->va < sweep->end && !outcome; i++) {
		u64 *entry = tree_next(space->roots[TREE_PAGES], &sweep->va, sweep->end);

		if (!entry)
			continue;
		outcome = sweep->visit(space, sweep->va, entry, sweep);
		if (!outcome)
			sweep->va += PAGE_SIZE;
	}

	/* It has write-protected some pages. */
	if (sweep->child)
		hw_flush_private_tlbs();
	if (sweep->va < sweep->end)
		return outcome ?: HILPS_AGAIN;

	if (sweep->child)
		sweep->child->state = SPACE_LIVE;
	*sweep = (struct sweep){};
	return HILPS_DONE;
}

static void stop(struct space *space)
{
	space->state = SPACE_STOPPED;
	space->sweep = (struct sweep){ page_drop, 0, user_limit() };
}

/* No thread of it will resume. One that is running goes on until its next exception. */
u64 space_stop(struct space *space)
{
	if (space->sweep.child)
		stop(space->sweep.child);
	if (space->state != SPACE_STOPPED)
		stop(space);
	return HILPS_FAILED;
}

u64 space_wipe(struct space *space)
{
	if (refuse_if(HILPS_RULE_CALL, space->state == SPACE_FORKING))
		return HILPS_FAILED;
	space_stop(space);
	return space_sweep(space, &space->sweep);
}

u64 space_end(struct space *space)
{
	u64 outcome = refuse_if(HILPS_RULE_CALL, space->threads) ? HILPS_FAILED : space_wipe(space);

	if (outcome)
		return outcome;

	for (enum tree tree = 0; tree < NR_TREES; tree++)
		if (tree_prune(space->roots[tree]))
			return HILPS_AGAIN;
	space_free(space);
	return HILPS_DONE;
}
