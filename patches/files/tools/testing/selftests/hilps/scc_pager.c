// SPDX-License-Identifier: GPL-2.0-only
/* A module with more memory than its share, and a kernel that meddles with what is out. */
#include <string.h>

#include "scc.h"

#define SHARE		(TABLE_PAGES / 10)
#define STEPS		1000
/* Its code, its data and its stack. */
#define OTHER_PAGES	4

static int scc;

static bool begin(u32 share)
{
	scc = register_subject(share);
	return scc >= 0;
}

static void check_stirs(u32 share)
{
	static u64 table[TABLE_PAGES * PAGE_WORDS];
	long unmapped = spy(SPY_COUNT_UNMAPPED, 0, 0);

	if (!begin(share))
		return;
	memset(table, 0, sizeof(table));
	check(ask(scc, "stir", STEPS, 0) == stir(table, STEPS));
	check(stats_of(scc).resident == share && stats_of(scc).writes > STEPS / 2);
	/* The rest are its record, its tables and a few spares. */
	check(spy(SPY_COUNT_UNMAPPED, 0, 0) <= unmapped + share + 20);
	close(scc);
}

static void ten_times_its_share(void)
{
	check_stirs(SHARE);
}

static void smallest_share(void)
{
	check_stirs(HILPS_SCC_MIN_SHARE);
	check(register_file(SUBJECT, HILPS_SCC_MIN_SHARE - 1, 0) == -ERANGE);
}

static void clean_pages(void)
{
	struct hilps_scc_stats before;

	if (!begin(SHARE))
		return;
	ask(scc, "stir", STEPS, 0);
	ask(scc, "sweep", 0, 0);
	before = stats_of(scc);
	ask(scc, "sweep", 0, 0);
	check(stats_of(scc).drops - before.drops >= TABLE_PAGES - SHARE);
	check(stats_of(scc).writes - before.writes <= OTHER_PAGES);
	close(scc);
}

/* If pages went in the order in which they came, the busy one would come in ten times. */
static void least_recently_used(void)
{
	u64 loads;

	if (!begin(SHARE))
		return;
	loads = stats_of(scc).loads;
	ask(scc, "sweep", 1, 1);
	check(stats_of(scc).loads - loads <= TABLE_PAGES + OTHER_PAGES);
	close(scc);
}

/* Returns the page's address. */
static u64 store_and_evict(u64 page, u64 word)
{
	ask(scc, "store", page, word);
	ask(scc, "sweep", 2, 0);
	return ask(scc, "find_table", 0, 0) + page * PAGE;
}

static void check_caught(void)
{
	check(try(scc, "load", 0, 0) == -EBADMSG && try(scc, "load", 0, 0) == -ESHUTDOWN);
	expect_refusal("scc", "page");
	close(scc);
}

/* The control for the rest. */
static void same_page(void)
{
	u64 address;

	if (!begin(SHARE))
		return;
	address = store_and_evict(0, 1);
	check(spy_on(scc, SPY_SCC_SAVE, address, 0, 0));
	check(spy_on(scc, SPY_SCC_RESTORE, address, 0, 0));
	check(ask(scc, "load", 0, 0) == 1);
	close(scc);
}

static void changed_page(void)
{
	u64 address;

	if (!begin(SHARE))
		return;
	address = store_and_evict(0, 1);
	check(spy_on(scc, SPY_SCC_SAVE, address, 0, 0));
	check(spy_on(scc, SPY_SCC_RESTORE, address, 0, 1));
	check_caught();
}

static void replayed_page(void)
{
	if (!begin(SHARE))
		return;
	check(spy_on(scc, SPY_SCC_SAVE, store_and_evict(0, 1), 0, 0));
	check(spy_on(scc, SPY_SCC_RESTORE, store_and_evict(0, 2), 0, 0));
	check_caught();
}

static void moved_page(void)
{
	if (!begin(SHARE))
		return;
	check(spy_on(scc, SPY_SCC_SAVE, store_and_evict(1, 1), 0, 0));
	check(spy_on(scc, SPY_SCC_RESTORE, store_and_evict(0, 1), 0, 0));
	check_caught();
}

static void another_instances_page(void)
{
	if (!begin(SHARE))
		return;
	check(spy_on(scc, SPY_SCC_SAVE, store_and_evict(0, 1), 0, 0));
	close(scc);
	begin(SHARE);
	check(spy_on(scc, SPY_SCC_RESTORE, store_and_evict(0, 1), 0, 0));
	check_caught();
}

const struct scc_case pager_cases[] = {
	{ "pager.ten_times_its_share",	ten_times_its_share },
	{ "pager.smallest_share",	smallest_share },
	{ "pager.clean_pages",		clean_pages },
	{ "pager.least_recently_used",	least_recently_used },
	{ "pager.same_page",		same_page },
	{ "pager.changed_page",		changed_page },
	{ "pager.replayed_page",	replayed_page },
	{ "pager.moved_page",		moved_page },
	{ "pager.another_instance",	another_instances_page },
	{}
};
