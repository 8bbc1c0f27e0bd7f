// SPDX-License-Identifier: GPL-2.0-only
/*
 * Kernel text. A frame becomes text when the kernel first maps it executable,
 * and data again when it is mapped writable after its last such leaf has gone.
 * All of this runs under kernel_lock.
 */
#include <hilps/scan.h>

#include "calls.h"
#include "entry.h"
#include "role.h"
#include "rule.h"

/* Fetches now see what the inner domain sees, whatever attributes they use. */
static void sync_text(phys_t pa, u64 size)
{
	hw_flush_dcache(window(pa), size);
	hw_flush_icaches();
}

/* @words is what will lie at @pa. */
static bool scan(phys_t pa, const u32 *words, u64 size)
{
	u64 count = size / sizeof(*words), bad = hilps_scan(words, count);

	while (bad < count && level_allows(words[bad]))
		bad += 1 + hilps_scan(words + bad + 1, count - bad - 1);
	if (bad < count)
		examine(pa + bad * sizeof(*words), words[bad]);
	return !violates(HILPS_RULE_SCAN, bad < count);
}

/* DATA -> TEXT. Audit mode leaves a frame with a writable alias as data. */
static bool make_text(phys_t pa)
{
	struct role_change change;

	if (!role_begin(&change, pa, HILPS_ROLE_TEXT))
		return !violates(HILPS_RULE_TEXT, true);

	role_unalias(&change);
	role_flush();
	sync_text(pa, PAGE_SIZE);
	if (!scan(pa, window(pa), PAGE_SIZE)) {
		role_cancel(&change);
		return false;
	}
	role_commit(&change);
	return true;
}

static bool text_get_one(struct frame *frame, phys_t pa)
{
	if (refuse_if(HILPS_RULE_TABLES, role_is_table(frame->role)) ||
	    violates(HILPS_RULE_SEALED, frame->role == HILPS_ROLE_SEALED) ||
	    refuse_if(HILPS_RULE_TEXT, frame->refs == FRAME_MAX_REFS) ||
	    (frame->role == HILPS_ROLE_DATA && !make_text(pa)))
		return false;
	frame->refs++;
	return true;
}

/*
 * Only the kernel image has executable leaves larger than a page. That bounds
 * the work in a call, and leaves nothing to undo here: a lock-down that fails
 * is the end.
 */
bool text_get(const struct bank *bank, phys_t pa, u64 size)
{
	if (refuse_if(HILPS_RULE_TEXT, size > PAGE_SIZE && phase == PHASE_LOCKED))
		return false;

	for (phys_t end = pa + size; pa < end; pa += PAGE_SIZE)
		if (!text_get_one(bank_frame(bank, pa), pa))
			return false;
	return true;
}

void text_put(const struct bank *bank, phys_t pa, u64 size)
{
	for (phys_t end = pa + size; pa < end; pa += PAGE_SIZE)
		bank_frame(bank, pa)->refs--;
}

/* TEXT -> DATA, if no leaf executes the frame any more. */
void text_retire(const struct bank *bank, phys_t pa)
{
	struct frame *frame = bank_frame(bank, pa);

	if (frame->role == HILPS_ROLE_TEXT && !frame->refs) {
		role_flush();
		role_drop(pa, HILPS_ROLE_TEXT);
	}
}

/* Even in audit mode, this call must not become a way to write a table or a hidden frame. */
static bool check_patch(phys_t pa, const u32 *words, u64 size)
{
	const struct frame *frame = frame_find(pa & PAGE_MASK);

	return !rule_hides(pa, size) &&
	       !refuse_if(HILPS_RULE_HIDDEN, frame_is_hidden(frame)) &&
	       !refuse_if(HILPS_RULE_TABLES, role_is_table(frame->role)) &&
	       !violates(HILPS_RULE_SEALED, frame->role == HILPS_ROLE_SEALED) &&
	       !violates(HILPS_RULE_TEXT, frame->role == HILPS_ROLE_DATA) &&
	       scan(pa, words, size);
}

static bool is_patch(phys_t pa, u64 size)
{
	return size && size <= HILPS_MAX_PATCH && !((pa | size) % sizeof(u32)) &&
	       (pa & ~PAGE_MASK) + size <= PAGE_SIZE && frame_find(pa & PAGE_MASK);
}

/* Other cores may be running the text, or loading a pointer from it. */
static void store_words(phys_t pa, const u32 *words, u64 size)
{
	u32 *to = window(pa);

	if (size == sizeof(u64) && pa % sizeof(u64) == 0) {
		WRITE_ONCE(*(u64 *)to, words[0] | (u64)words[1] << 32);
		return;
	}
	for (u64 i = 0; i < size / sizeof(*words); i++)
		WRITE_ONCE(to[i], words[i]);
}

u64 call_patch_text(u64 pa, u64 size, u64 a2)
{
	u32 *from = (u32 *)this_cpu()->args;
	u32 words[HILPS_MAX_PATCH / sizeof(u32)];

	if (refuse_if(HILPS_RULE_CALL, !is_patch(pa, size)))
		return 0;
	for (u64 i = 0; i < size / sizeof(*words); i++)
		words[i] = READ_ONCE(from[i]);

	lock(&kernel_lock);
	if (!checking() || check_patch(pa, words, size)) {
		store_words(pa, words, size);
		sync_text(pa, size);
	}
	unlock(&kernel_lock);
	return 0;
}
