// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stores to many entries of one user table of the last level. The list is in the
 * argument page, so each word of it is read just once.
 */
#include "calls.h"
#include "page.h"
#include "rule.h"

#define ENTRY_OFFSET	GENMASK(PAGE_SHIFT - 1, 3)

static const u64 *list(void)
{
	return this_cpu()->args + HILPS_LIST_ARGS;
}

static u64 *listed_entry(void *table, u64 word)
{
	return table + (word & ENTRY_OFFSET);
}

static bool check_count(u64 count, u64 max)
{
	return !refuse_if(HILPS_RULE_CALL, count == 0 || count > max);
}

/* On success the table is locked, if anything is being checked. */
static __always_inline struct frame *open_table(phys_t pa)
{
	struct frame *frame = frame_find(pa);

	if (refuse_if(HILPS_RULE_CALL, !frame))
		return NULL;
	return !checking() || table_lock(frame, pa, HILPS_ROLE_USER_L3) ? frame : NULL;
}

static __always_inline void close_table(struct frame *frame)
{
	if (checking())
		unlock(&frame->lock);
}

/* Nobody is told the old value, so it matters not if the hardware has just dirtied it. */
static __always_inline void overwrite(const struct ordinary_ram *ram, u64 *entry, u64 desc,
				      bool counted)
{
	u64 old = READ_ONCE(*entry);

	WRITE_ONCE(*entry, desc);
	if (counted)
		page_put(ram, old);
}

/* The same, for an entry that is seldom in use. */
static __always_inline void fill(const struct ordinary_ram *ram, u64 *entry, u64 desc, bool counted)
{
	u64 old = READ_ONCE(*entry);

	WRITE_ONCE(*entry, desc);
	if (counted && unlikely(old))
		page_put(ram, old);
}

struct store {
	u64 entry;
	u64 desc;
};

/* Check one that the short cut has left, or drop the references of those before it. */
static __noinline bool get_or_undo(phys_t table, const struct store *first,
				   const struct store *store)
{
	examine(table + (store->entry & ENTRY_OFFSET), store->desc);
	if (entry_get(HILPS_ROLE_USER_L3, store->desc))
		return true;
	while (store-- > first)
		page_put(&this_cpu()->bank->ram, store->desc);
	return false;
}

static __always_inline void set(phys_t table, u64 count, bool counted)
{
	struct store stores[HILPS_MAX_STORES], *store = stores, *end = stores + count;
	const struct ordinary_ram ram = ordinary_ram();
	const u64 *word = list();
	void *entries;

	do {
		u64 entry = *word++, desc = *word++;

		keep(entry);
		keep(desc);
		*store = (struct store){ entry, desc };
		if (counted && unlikely(!page_try_get(&ram, desc, USER_PAGE)) &&
		    !get_or_undo(table, stores, store))
			return;
	} while (++store < end);

	entries = window(table);
	store = stores;
	do {
		fill(&ram, listed_entry(entries, store->entry), store->desc, counted);
	} while (++store < end);
}

static __always_inline void clear(phys_t table, u64 count, bool counted)
{
	const struct ordinary_ram ram = ordinary_ram();
	const u64 *word = list(), *end = word + count;
	void *entries = window(table);

	do {
		u64 entry = *word++;

		keep(entry);
		overwrite(&ram, listed_entry(entries, entry), 0, counted);
	} while (word < end);
}

/*
 * Returns what the entry holds now, and counts that and one copy as readers.
 * The hardware may dirty it until the very end.
 */
static __always_inline u64 write_protect(const struct ordinary_ram *ram, u64 *entry, bool counted)
{
	u64 old = READ_ONCE(*entry), new;

	if (!page_is_writer(old)) {
		if (counted)
			page_share(ram, old);
		return old;
	}
	do {
		new = (old & ~DESC_DBM) | DESC_RDONLY | (old & DESC_RDONLY ? 0 : DESC_WAS_DIRTY);
	} while (!__atomic_compare_exchange_n(entry, &old, new, true, __ATOMIC_RELAXED,
					      __ATOMIC_RELAXED));
	if (counted)
		page_split(ram, old);
	return new;
}

/* A read-only copy of a user leaf breaks no rule that the leaf kept. */
static __always_inline void copy(phys_t from, phys_t to, u64 count, bool counted)
{
	const struct ordinary_ram ram = ordinary_ram();
	void *parent = window(from), *child = window(to);
	const u64 *word = list(), *end = word + count;

	do {
		u64 entry = READ_ONCE(*word);
		u64 desc = write_protect(&ram, listed_entry(parent, entry), counted);

		if (desc & DESC_VALID)
			desc &= ~DESC_AF;
		fill(&ram, listed_entry(child, entry), desc, counted);
	} while (++word < end);
}

/* Have the compiler make each loop twice, so that neither asks about the mode. */
#define RUN(loop, ...)	(checking() ? loop(__VA_ARGS__, true) : loop(__VA_ARGS__, false))

u64 call_set_entries(u64 table, u64 count, u64 a2)
{
	struct frame *frame = check_count(count, HILPS_MAX_STORES) ? open_table(table) : NULL;

	if (frame) {
		RUN(set, table, count);
		close_table(frame);
	}
	return 0;
}

u64 call_clear_entries(u64 table, u64 count, u64 a2)
{
	struct frame *frame = check_count(count, HILPS_MAX_LIST) ? open_table(table) : NULL;

	if (frame) {
		RUN(clear, table, count);
		close_table(frame);
	}
	return 0;
}

u64 call_fork_entries(u64 from, u64 count, u64 to)
{
	phys_t first = from < to ? from : to, second = from < to ? to : from;
	struct frame *low, *high;

	if (!check_count(count, HILPS_MAX_FORKS) || refuse_if(HILPS_RULE_CALL, from == to))
		return 0;

	examine(first, count);
	low = open_table(first);
	if (!low)
		return 0;
	examine(second, count);
	high = open_table(second);
	if (high) {
		RUN(copy, from, to, count);
		close_table(high);
	}
	close_table(low);
	return 0;
}
