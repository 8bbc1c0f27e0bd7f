// SPDX-License-Identifier: GPL-2.0-only
/* The "hidden" rule, for frames that a service takes from the kernel and gives back. */
#include "entry.h"
#include "hide.h"
#include "role.h"
#include "rule.h"
#include "services.h"

/* Without the counts nothing here would hold, so a caller must fail to link. */
#if HILPS_HIDING

/*
 * Keep new readers out of a span, provided that it has at most @allowed now. A
 * span that is barred has none: what it counts is about to be taken back.
 */
static bool readers_bar(u64 *readers, u64 allowed)
{
	u64 seen = READ_ONCE(*readers);

	do {
		if (!readers_are_barred(seen) && seen > allowed)
			return false;
	} while (!span_try_add(readers, &seen, -SPAN_HIDDEN));
	return true;
}

static void spans_unbar(const struct bank *bank, phys_t pa, enum span_size nr)
{
	for (enum span_size size = 0; size < nr; size++)
		span_sub(span_readers(bank_span(bank, pa, size)), -SPAN_HIDDEN);
}

/* Fails if the frame has a read-only leaf, other than its alias if @aliased. */
static bool spans_bar(const struct bank *bank, phys_t pa, bool aliased)
{
	for (enum span_size size = 0; size < NR_SPAN_SIZES; size++) {
		u64 *readers = span_readers(bank_span(bank, pa, size));

		if (!readers_bar(readers, size == SPAN_4K && aliased)) {
			spans_unbar(bank, pa, size);
			return false;
		}
	}
	return true;
}

/* The seal pins the entries of the image, and services read its data with no look at a role. */
static bool check_frame(phys_t pa)
{
	const struct hilps_range image = { boot.text_start, boot.rodata.end };
	const struct frame *frame = frame_find(pa);

	return !refuse_if(HILPS_RULE_FRAMES, !frame) &&
	       !rule_hides(pa, PAGE_SIZE) &&
	       !refuse_if(HILPS_RULE_HIDDEN, frame_is_hidden(frame)) &&
	       !refuse_if(HILPS_RULE_TABLES, role_is_table(frame->role)) &&
	       !refuse_if(HILPS_RULE_SEALED, range_holds(&image, pa, PAGE_SIZE)) &&
	       !refuse_if(HILPS_RULE_TEXT, frame->role != HILPS_ROLE_DATA || frame->refs);
}

static void mark_alias(u64 *alias, u64 note)
{
	u64 desc = READ_ONCE(*alias);
	u64 attributes = desc & ~(DESC_ADDRESS | DESC_VALID);

	WRITE_ONCE(*alias, attributes | HILPS_ALIAS_HIDDEN | (note & DESC_ADDRESS));
	leaf_put(HILPS_ROLE_KERNEL_L3, desc);
}

/* Writers are shut out first, since a fork turns one into readers with no check. */
static bool hide(phys_t pa, u8 role, u64 note)
{
	u64 *alias = linear_alias(pa);
	struct role_change change;

	if (refuse_if(HILPS_RULE_STALE, !role_begin(&change, pa, role)))
		return false;
	if (refuse_if(HILPS_RULE_STALE, !spans_bar(change.bank, pa, alias && !change.alias))) {
		role_cancel(&change);
		return false;
	}

	dma_revoke(pa, true);
	if (alias)
		mark_alias(alias, note);
	role_flush();
	hw_flush_dcache(window(pa), PAGE_SIZE);
	role_commit(&change);
	return true;
}

bool frame_hide(phys_t pa, u8 role, u64 note)
{
	bool done;

	examine(pa, role);
	if (refuse_if(HILPS_RULE_CALL, !checking() || !role_is_hidden(role)))
		return false;

	lock(&kernel_lock);
	done = check_frame(pa) && hide(pa, role, note);
	unlock(&kernel_lock);
	return done;
}

/* The kernel may have forged the mark, or moved it: nothing in the entry is trusted. */
static u64 *marked_alias(phys_t pa)
{
	u64 *entry = linear_entry(pa);
	u64 desc = entry ? READ_ONCE(*entry) : 0;

	return (desc & (HILPS_ALIAS_HIDDEN | DESC_VALID)) == HILPS_ALIAS_HIDDEN ? entry : NULL;
}

u64 frame_note(phys_t pa)
{
	u64 *alias, note;

	lock(&kernel_lock);
	alias = marked_alias(pa);
	note = alias ? READ_ONCE(*alias) & DESC_ADDRESS : 0;
	unlock(&kernel_lock);
	return note;
}

/*
 * No rule objects to one page of a data frame that the kernel cannot execute.
 * It is counted while the frame is still guarded, so the count has room.
 */
static void restore_alias(const struct bank *bank, phys_t pa, u64 *alias)
{
	const u64 dropped = DESC_ADDRESS | DESC_RES0 | DESC_CONT | HILPS_ALIAS_HIDDEN;
	u64 desc = (READ_ONCE(*alias) & ~dropped) | pa | DESC_TABLE | DESC_PXN;
	u64 *span = bank_span(bank, pa, SPAN_4K);

	if (desc_is_writable(desc))
		span_sub(span, -SPAN_WRITER);
	else
		span_sub(span_readers(span), -SPAN_READER);
	WRITE_ONCE(*alias, desc);
	hw_publish();
}

void frame_reveal(phys_t pa)
{
	const struct bank *bank = bank_find(pa, PAGE_SIZE);
	u64 *alias;

	/* The service may have run the frame, and a fetch would find its old contents. */
	role_flush();
	hw_flush_dcache(window(pa), PAGE_SIZE);
	hw_flush_icaches();

	lock(&kernel_lock);
	alias = marked_alias(pa);
	if (alias)
		restore_alias(bank, pa, alias);
	bank_frame(bank, pa)->refs = 0;
	spans_unbar(bank, pa, NR_SPAN_SIZES);
	role_drop(pa, ROLE_HIDDEN);
	unlock(&kernel_lock);
}

#endif /* HILPS_HIDING */
