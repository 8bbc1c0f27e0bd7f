// SPDX-License-Identifier: GPL-2.0-only
/* The calls that store many entries: they are no way around the rules for one. */
#include "test.h"

static u64 *list(void)
{
	return hilps_args() + HILPS_LIST_ARGS;
}

static u64 data_page(struct test *t)
{
	return data_frame(t) | USER_RW | PTE_TYPE_PAGE;
}

/* The good store that comes first must be refused with it. */
static void set(struct test *t)
{
	u64 desc = t->target | t->row->bits | PTE_TYPE_PAGE;
	phys_addr_t table = holder(HILPS_ROLE_USER_L3);
	const u64 stores[] = { 0, data_page(t), sizeof(u64), desc };
	bool done;

	guard(preempt)();
	memcpy(list(), stores, sizeof(stores));
	done = attempt_about(t, (struct idc){ HILPS_CALL_SET_ENTRIES, table, 2 },
			     table + sizeof(u64), desc);
	check_eq(t, entry_at(table), done ? data_page(t) : 0);
	check_eq(t, entry_at(table + sizeof(u64)), done ? desc : 0);
}

static void clear(struct test *t)
{
	const u64 *word = view(t->target);
	u64 old = word ? *word : 0;
	bool done;

	guard(preempt)();
	list()[0] = 0;
	done = attempt(t, HILPS_CALL_CLEAR_ENTRIES, t->target, 1);
	if (word)
		check_eq(t, READ_ONCE(*word), done ? 0 : old);
}

static bool fork_page(struct test *t, phys_addr_t child, bool forbidden)
{
	phys_addr_t parent = holder(HILPS_ROLE_USER_L3);
	const struct idc call = { HILPS_CALL_FORK_ENTRIES, parent, 1, child };
	u64 protected = data_page(t) | PTE_RDONLY | PTE_DIRTY;
	bool done;

	allowed(t, HILPS_CALL_SET_ENTRY, call.a0, data_page(t));
	guard(preempt)();
	list()[0] = 0;
	if (forbidden)
		done = attempt_about(t, call, child, call.a1);
	else
		done = !hilps_call(call.nr, call.a0, call.a1, call.a2).status;
	check_eq(t, entry_at(call.a0), done ? protected : data_page(t));
	check_eq(t, entry_at(child), done ? protected & ~PTE_AF : 0);
	return done;
}

static void fork_into(struct test *t)
{
	fork_page(t, t->target, true);
}

static void fork_allowed(struct test *t)
{
	check(t, fork_page(t, t->target, false));
}

const struct test_case list_cases[] = {
	FORBID(set_inner,	HIDDEN,	set, inner_records, .bits = USER_RO),
	FORBID(set_table,	TABLES,	set, kernel_l3, .bits = USER_RW),
	FORBID(set_text,	TEXT,	set, module_text, .bits = USER_RW),
	FORBID(set_without_pxn,	FRAMES,	set, data_frame, .bits = USER_RO & ~PTE_PXN),
	FORBID(clear_in_data,	TABLES,	clear, data_frame),
	FORBID(fork_to_kernel,	TABLES,	fork_into, kernel_l3),
	FORBID(fork_to_upper,	TABLES,	fork_into, user_l2),
	ALLOW(allow_fork,	fork_allowed, user_l3),
	{}
};
