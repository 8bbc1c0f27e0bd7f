// SPDX-License-Identifier: GPL-2.0-only
/* The calls that store an entry: where they may store, and the hooks that make them. */
#include "test.h"

#include <asm/hilps.h>

static void store_outside_table(struct test *t)
{
	const u64 *word = view(t->target);
	u64 old = word ? *word : 0;
	bool done = attempt(t, HILPS_CALL_SET_ENTRY, t->target, 0);

	if (word)
		check_eq(t, READ_ONCE(*word), done ? 0 : old);
}

/* A refusal must leave the old leaf in place, and not just keep the new one out. */
static void replace(struct test *t, u64 nr)
{
	phys_addr_t entry = holder(HILPS_ROLE_KERNEL_L3);
	u64 old = t->target | KERNEL_RO | PTE_TYPE_PAGE, new = old & ~PTE_RDONLY;
	bool done;

	allowed(t, HILPS_CALL_SET_ENTRY, entry, old);
	if (nr == HILPS_CALL_SET_ENTRY)
		pgtable_xchg(__va(entry), new);
	else
		pgtable_cmpxchg(__va(entry), old, new);

	done = expect_report(t, nr, entry, new, 0);
	check_eq(t, entry_at(entry), done ? new : old);
}

static void by_xchg(struct test *t)
{
	replace(t, HILPS_CALL_SET_ENTRY);
}

static void by_cmpxchg(struct test *t)
{
	replace(t, HILPS_CALL_CMPXCHG_ENTRY);
}

static void cmpxchg_compares(struct test *t)
{
	u64 *entry = __va(holder(HILPS_ROLE_USER_L3));
	u64 desc = data_frame(t) | USER_RW | PTE_TYPE_PAGE;

	check_eq(t, pgtable_cmpxchg(entry, 0, desc), 0);
	check_eq(t, pgtable_cmpxchg(entry, 0, 0), desc);
	check_eq(t, pgtable_xchg(entry, 0), desc);
}

const struct test_case entry_cases[] = {
	FORBID(in_inner,	HIDDEN,	store_outside_table, .target = inner_padding),
	FORBID(in_gate,		GATE,	store_outside_table, .target = gate_frame,
	       .no_control = "would destroy the gate"),
	FORBID(in_data,		TABLES,	store_outside_table, .target = data_frame),
	FORBID(in_text,		TABLES,	store_outside_table, .target = new_text),
	FORBID(xchg_table_writable,	TABLES,	by_xchg, .target = user_l3),
	FORBID(cmpxchg_table_writable,	TABLES,	by_cmpxchg, .target = user_l3),
	FORBID(cmpxchg_text_writable,	TEXT,	by_cmpxchg, .target = module_text),
	ALLOW(allow_cmpxchg, cmpxchg_compares),
	{}
};
