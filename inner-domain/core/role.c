// SPDX-License-Identifier: GPL-2.0-only
/* The "stale" rule: no trace of a frame's old role outlives the change. */
#include "role.h"
#include "services.h"

/*
 * The page in the linear map that maps @pa, or NULL. The kernel may have put
 * anything there; it is the counts that prove that no other writer is left.
 */
u64 *linear_alias(phys_t pa)
{
	u64 *entry = linear_entry(pa);
	u64 desc = entry ? READ_ONCE(*entry) : 0;

	return (desc & (DESC_ADDRESS | DESC_CONT | DESC_TYPE)) == (pa | DESC_TABLE) ? entry : NULL;
}

static u64 span_unit(enum hilps_role role)
{
	return role_is_table(role) || role_is_hidden(role) ? SPAN_TABLE : SPAN_TEXT;
}

/* Keep new writers out of a span, provided that it has just @writers now. */
static bool span_guard(u64 *span, u64 writers, u64 unit)
{
	u64 seen = READ_ONCE(*span);

	do {
		if ((seen & SPAN_WRITERS) != writers)
			return false;
	} while (!span_try_add(span, &seen, unit));
	return true;
}

static void spans_unguard(const struct bank *bank, phys_t pa, enum span_size nr, u64 unit)
{
	for (enum span_size size = 0; size < nr; size++)
		span_sub(bank_span(bank, pa, size), unit);
}

/* Count the linear alias of a frame as a writer instead of a reader, or the reverse. */
static void count_alias(const struct bank *bank, phys_t pa, bool writable)
{
	u64 *span = bank_span(bank, pa, SPAN_4K);

	if (!checking())
		return;
	readers_add(span, writable ? -SPAN_READER : SPAN_READER);
	span_sub(span, writable ? -SPAN_WRITER : SPAN_WRITER);
}

/*
 * DATA -> CHANGING, for a data frame of RAM. Fails if it has a writable leaf
 * other than its linear alias, or more mappings for devices than a call can remove.
 */
bool role_begin(struct role_change *change, phys_t pa, enum hilps_role role)
{
	const struct bank *bank = bank_find(pa, PAGE_SIZE);
	u64 *alias = linear_alias(pa);
	u64 desc = alias ? READ_ONCE(*alias) : 0;

	if (!desc_is_writable(desc))
		alias = NULL;

	for (enum span_size size = 0; size < NR_SPAN_SIZES; size++) {
		u64 writers = size == SPAN_4K && alias && checking();

		if (!span_guard(bank_span(bank, pa, size), writers, span_unit(role))) {
			spans_unguard(bank, pa, size, span_unit(role));
			return false;
		}
	}

	*change = (struct role_change){ bank, pa, role, alias, desc };
	WRITE_ONCE(bank_frame(bank, pa)->role, HILPS_ROLE_CHANGING);
	if (dma_can_revoke(pa))
		return true;
	role_drop(pa, role);
	return false;
}

void role_unalias(const struct role_change *change)
{
	dma_revoke(change->pa, false);
	if (!change->alias)
		return;
	WRITE_ONCE(*change->alias, (change->alias_desc & ~DESC_DBM) | DESC_RDONLY);
	count_alias(change->bank, change->pa, false);
}

/* Adoption changes thousands of frames on a quiet machine, and flushes once. */
void role_flush(void)
{
	if (phase == PHASE_ADOPTING)
		return;
	hw_flush_tlbs();
	tally(this_cpu(), HILPS_FIRST_EVENT + HILPS_EVENT_TLB_FLUSH);
}

/* CHANGING -> its new role. Walkers see its contents before anyone can link it. */
void role_commit(const struct role_change *change)
{
	hw_publish();
	/* Pairs with the acquire in frame_lock(). */
	__atomic_store_n(&bank_frame(change->bank, change->pa)->role, change->role,
			 __ATOMIC_RELEASE);
}

/* CHANGING -> DATA, with the alias as it was. */
void role_cancel(const struct role_change *change)
{
	if (change->alias && !desc_is_writable(READ_ONCE(*change->alias))) {
		count_alias(change->bank, change->pa, true);
		WRITE_ONCE(*change->alias, change->alias_desc);
		role_flush();
	}
	role_drop(change->pa, change->role);
}

/* -> DATA, for a frame that was guarded as @role. */
void role_drop(phys_t pa, enum hilps_role role)
{
	const struct bank *bank = bank_find(pa, PAGE_SIZE);

	WRITE_ONCE(bank_frame(bank, pa)->role, HILPS_ROLE_DATA);
	spans_unguard(bank, pa, NR_SPAN_SIZES, span_unit(role));
}

/* Make the linear alias of a table writable. Call it just before role_drop(). */
void role_restore_alias(phys_t pa)
{
	u64 *alias = linear_alias(pa);

	if (!alias || desc_is_writable(READ_ONCE(*alias)) || !(READ_ONCE(*alias) & DESC_PXN))
		return;
	count_alias(bank_find(pa, PAGE_SIZE), pa, true);
	WRITE_ONCE(*alias, (READ_ONCE(*alias) | DESC_DBM) & ~DESC_RDONLY);
}
