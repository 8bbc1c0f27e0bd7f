// SPDX-License-Identifier: GPL-2.0-only
/*
 * The life of a table. It keeps one role until it is released, since a walk
 * cache may point at it long after it was unlinked, and only a release flushes.
 */
#include "calls.h"
#include "descriptor.h"
#include "entry.h"
#include "frame_or.h"
#include "role.h"
#include "rule.h"

/* Refuse a frame that is the inner domain's, for good or for now. */
static bool refuse_hidden(phys_t pa)
{
	return rule_hides(pa, PAGE_SIZE) ||
	       refuse_if(HILPS_RULE_HIDDEN, HILPS_HIDING && frame_is_hidden(frame_find(pa)));
}

/* For a frame that is not the table that a call needs. Hidden frames never are. */
bool refuse_table(phys_t pa)
{
	return refuse_hidden(pa) || refuse_if(HILPS_RULE_TABLES, true);
}

struct frame *table_get(phys_t pa, enum hilps_role role)
{
	struct frame *frame = frame_find(pa);
	bool full;

	if (!table_lock(frame, pa, role))
		return NULL;

	full = refuse_if(HILPS_RULE_TABLES, frame->refs == FRAME_MAX_REFS);
	if (!full)
		frame->refs++;
	unlock(&frame->lock);
	return full ? NULL : frame;
}

/* Copy the list out of the kernel's reach, and check that it is outer RAM. */
static bool read_batch(phys_t *batch, u64 count)
{
	if (refuse_if(HILPS_RULE_CALL, count == 0 || count > HILPS_MAX_BATCH))
		return false;

	for (u64 i = 0; i < count; i++) {
		batch[i] = READ_ONCE(this_cpu()->args[i]);
		examine(batch[i], i);
		if (refuse_if(HILPS_RULE_CALL, !frame_find(batch[i])) ||
		    (protecting() && refuse_hidden(batch[i])))
			return false;
	}
	return true;
}

/* The flush comes first: a line left by a mismatched alias must not come back. */
static void wipe(phys_t pa)
{
	u64 *entries = window(pa);

	hw_flush_dcache(entries, PAGE_SIZE);
#pragma GCC unroll 32
	for (unsigned int i = 0; i < TABLE_ENTRIES; i++)
		entries[i] = 0;
}

static bool begin_claim(struct role_change *change, phys_t pa, enum hilps_role role)
{
	struct frame *frame = frame_find(pa);

	examine(pa, role);
	return !refuse_if(HILPS_RULE_TABLES, frame->role != HILPS_ROLE_DATA || frame->refs) &&
	       !refuse_if(HILPS_RULE_STALE, !role_begin(change, pa, role));
}

/* DATA -> @role, for all of the batch or for none. */
static void claim(const phys_t *batch, u64 count, enum hilps_role role)
{
	struct role_change changes[HILPS_MAX_BATCH];
	u64 i;

	for (i = 0; i < count; i++) {
		if (!begin_claim(&changes[i], batch[i], role)) {
			while (i--)
				role_cancel(&changes[i]);
			return;
		}
	}

	for (i = 0; i < count; i++)
		role_unalias(&changes[i]);
	role_flush();
	for (i = 0; i < count; i++) {
		wipe(batch[i]);
		role_commit(&changes[i]);
	}
}

/* The kernel's roots hang in the private root, which never changes. */
static bool is_claimable(u64 role)
{
	if (role >= HILPS_ROLE_USER_L0 && role <= HILPS_ROLE_USER_L3)
		return LEVEL_HAS_PROCESSES || LEVEL_HAS_GUESTS;
	return role == HILPS_ROLE_KERNEL_L2 || role == HILPS_ROLE_KERNEL_L3;
}

u64 call_claim_tables(u64 count, u64 role, u64 a2)
{
	phys_t batch[HILPS_MAX_BATCH];

	if (refuse_if(HILPS_RULE_CALL, !is_claimable(role)) || !read_batch(batch, count))
		return 0;

	if (protecting()) {
		lock(&kernel_lock);
		claim(batch, count, role);
		unlock(&kernel_lock);
	} else {
		while (count--)
			wipe(batch[count]);
		hw_publish();
	}
	return 0;
}

static bool has_valid_entry(phys_t pa)
{
	return frame_or(window(pa)) & DESC_VALID;
}

/* @role -> CHANGING, after which nobody can link, load or write the table. */
static bool begin_release(phys_t pa, enum hilps_role role)
{
	struct frame *frame = frame_find(pa);
	bool in_use;

	examine(pa, role);
	if (refuse_if(HILPS_RULE_TABLES, !role_is_table(role) || !frame_lock(frame, role)))
		return false;

	in_use = refuse_if(HILPS_RULE_TABLES, frame->refs) ||
		 refuse_if(HILPS_RULE_TABLES, has_valid_entry(pa));
	if (!in_use)
		WRITE_ONCE(frame->role, HILPS_ROLE_CHANGING);
	unlock(&frame->lock);
	return !in_use;
}

/* A table -> DATA, for all of the batch or for none. */
static void release(const phys_t *batch, u64 count)
{
	u8 roles[HILPS_MAX_BATCH];
	u64 i;

	for (i = 0; i < count; i++) {
		roles[i] = frame_find(batch[i])->role;
		if (!begin_release(batch[i], roles[i])) {
			while (i--)
				WRITE_ONCE(frame_find(batch[i])->role, roles[i]);
			return;
		}
	}

	role_flush();
	for (i = 0; i < count; i++) {
		role_restore_alias(batch[i]);
		role_drop(batch[i], roles[i]);
	}
	hw_publish();
}

u64 call_release_tables(u64 count, u64 a1, u64 a2)
{
	phys_t batch[HILPS_MAX_BATCH];

	if (read_batch(batch, count) && protecting()) {
		lock(&kernel_lock);
		release(batch, count);
		unlock(&kernel_lock);
	}
	return 0;
}
