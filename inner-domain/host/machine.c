// SPDX-License-Identifier: GPL-2.0-only
/*
 * The TLB and cache models. They look at memory whenever the inner domain
 * touches the hardware, so they see the order of the steps within a call.
 */
#include "machine.h"

/* What a dirty line holds. In a table, it maps the inner domain writable. */
#define POISON		(INNER_START | D_TABLE | D_AF)

struct machine machine;

static bool resting(void)
{
	return machine.racing || machine.unprotected;
}

static void walk_roots(void)
{
	view_walk(&machine.tlb, (struct walk){ KERNEL_ROOT, 1, false });
	view_walk(&machine.tlb, (struct walk){ LINEAR_ROOT, 1, false });
	for (int i = 0; i < NR_CPUS; i++) {
		struct walk user = { machine.cpus[i].root, machine.user_level, true };

		if (user.table != EMPTY_ROOT)
			view_walk(&machine.tlb, user);
	}
}

/* Whatever the kernel can write, assume that it does. */
static void scribble(void)
{
	if (machine.quiet)
		return;
	set_merge(&machine.dirty, &machine.tlb.frames[REACH_WRITABLE]);
	set_merge(&machine.old_code, &machine.tlb.frames[REACH_WRITABLE]);
}

static void note_store(u64 pa, u64 size)
{
	if (resting())
		return;

	view_reread(&machine.tlb, pa & -FRAME);
	if (set_meets(&machine.tlb.frames[REACH_KERNEL_EXEC], pa, size) && !machine.quiet) {
		machine.patch = (struct run){ pa, pa + size };
		set_add(&machine.old_code, pa, size);
	}
}

void machine_observe(void)
{
	if (machine.racing || machine.quiet)
		return;

	ram_sync(note_store);
	if (!machine.unprotected) {
		walk_roots();
		scribble();
	}
}

void machine_flush_tlbs(void)
{
	if (resting())
		return;

	machine_observe();
	view_clear(&machine.tlb);
	walk_roots();
}

/* A dirty line goes to memory now, on top of any wipe that came too early. */
_Thread_local struct run last_clean, clean_before;

void machine_flush_dcache(u64 pa, u64 size)
{
	const u64 line = POISON;

	clean_before = last_clean;
	last_clean = (struct run){ .start = pa, .end = pa + size };
	if (resting())
		return;

	machine_observe();
	if (size == FRAME && !machine.quiet && set_meets(&machine.dirty, pa, size))
		ram_write(pa, &line, sizeof(line));
	if (pa <= machine.patch.start && machine.patch.end <= pa + size)
		machine.patch = (struct run){ 0 };
	set_remove(&machine.dirty, pa, size);
	scribble();
}

/* The I-caches fill again at once, from memory that may lag behind a D-cache. */
void machine_flush_icaches(void)
{
	if (resting())
		return;

	machine_observe();
	set_copy(&machine.old_code, &machine.dirty);
	set_add(&machine.old_code, machine.patch.start, machine.patch.end - machine.patch.start);
}

void machine_settle(void)
{
	machine_flush_tlbs();
	machine.dirty.count = 0;
	machine.old_code.count = 0;
	machine.patch = (struct run){ 0 };
	scribble();
}

static u64 touched(u64 desc)
{
	return (desc & D_DBM ? desc & ~D_RDONLY : desc) | D_AF;
}

void machine_touch(u64 entry)
{
	u64 *slot = ram_at(entry);
	u64 old = __atomic_load_n(slot, __ATOMIC_RELAXED), new = touched(old);

	if (!(old & D_VALID))
		return;
	if (machine.racing)
		__atomic_compare_exchange_n(slot, &old, new, false, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED);
	else
		ram_write(entry, &new, sizeof(new));
}

bool machine_store(u64 pa, u32 word)
{
	machine_observe();
	if (!is_ram(pa, sizeof(word)) ||
	    !set_meets(&machine.tlb.frames[REACH_WRITABLE], pa, sizeof(word)))
		return false;

	ram_write(pa, &word, sizeof(word));
	set_add(&ram_written, pa & -FRAME, FRAME);
	return true;
}
