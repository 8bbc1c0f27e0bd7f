// SPDX-License-Identifier: GPL-2.0-only
/* Turning frames into tables. */
#include "test.h"

#define ROLE		HILPS_ROLE_USER_L3
#define LAST_ENTRY	(PAGE_SIZE - sizeof(u64))

/* Claim the first @count frames in the argument page, of which the last is at fault. */
static bool attempt_claim(struct test *t, u64 count)
{
	/* Inner frames are turned away while the list is read, and reported by index. */
	u64 value = overlaps(&inner, t->target, PAGE_SIZE) ? count - 1 : ROLE;

	hilps_args()[count - 1] = t->target;
	return attempt_about(t, (struct idc){ HILPS_CALL_CLAIM_TABLES, count, ROLE },
			     t->target, value);
}

static void claim(struct test *t)
{
	const u64 *word = view(t->target + LAST_ENTRY);
	bool writable = is_writable(__va(t->target)), done;
	u64 old = word ? *word : 0;

	guard(irqsave)();
	done = attempt_claim(t, 1);
	check_eq(t, is_writable(__va(t->target)), writable);
	if (word)
		check_eq(t, READ_ONCE(*word), done ? 0 : old);
}

static void claim_after_good_frame(struct test *t)
{
	bool done;

	guard(irqsave)();
	hilps_args()[0] = data_frame(t);
	done = attempt_claim(t, 2);
	check(t, is_writable(__va(data_frame(t))));
	check_eq(t, entry_at(data_frame(t)), done ? 0 : DATA_PATTERN);
}

static void round_trip(struct test *t)
{
	void *va = __va(t->target);

	claim_table(t, t->target, ROLE);
	check(t, !memchr_inv(va, 0, PAGE_SIZE));
	check_eq(t, is_writable(va), !protecting());

	release_table(t, t->target);
	check(t, !memchr_inv(va, 0, PAGE_SIZE));
	check_eq(t, probe_store(va, DATA_PATTERN).esr, 0);
	check_eq(t, entry_at(t->target), DATA_PATTERN);
}

/* The data frame, under a leaf that the row describes. */
static phys_addr_t mapped_data(struct test *t)
{
	u64 size = level_size(role_level(t->row->role));
	phys_addr_t pa = data_frame(t) + (t->row->bits & PTE_CONT ? size : 0);

	allowed(t, HILPS_CALL_SET_ENTRY, holder(t->row->role),
		round_down(pa, size) | t->row->bits | (size == PAGE_SIZE ? PTE_TABLE_BIT : 0));
	return data_frame(t);
}

static phys_addr_t argument_page(struct test *t)
{
	return __pa(hilps_args());
}

#define ALIASED(name, table, prot)	\
	FORBID(name, STALE, claim, mapped_data, .role = HILPS_ROLE_##table, .bits = (prot))

const struct test_case claim_cases[] = {
	FORBID(inner,		HIDDEN,	claim, .target = inner_padding),
	FORBID(gate,		GATE,	claim, .target = gate_frame,
	       .no_control = "would wipe the gate"),
	FORBID(kernel_text,	TABLES,	claim, .target = kernel_text,
	       .no_control = "would wipe the kernel's text"),
	FORBID(new_text,	TABLES,	claim, .target = new_text),
	FORBID(table,		TABLES,	claim, .target = kernel_l2),
	FORBID(argument_page,	STALE,	claim, .target = argument_page),

	ALIASED(kernel_alias,	KERNEL_L3,	KERNEL_RW),
	ALIASED(user_alias,	USER_L3,	USER_RW),
	ALIASED(dbm_alias,	USER_L3,	USER_RO | PTE_DBM),
	ALIASED(block_alias,	USER_L2,	USER_RW),
	ALIASED(cont_alias,	USER_L3,	USER_RW | PTE_CONT),

	FORBID(batch_with_inner,	HIDDEN,	claim_after_good_frame, .target = inner_padding),
	FORBID(batch_with_table,	TABLES,	claim_after_good_frame, .target = kernel_l2),
	FORBID(batch_with_duplicate,	TABLES,	claim_after_good_frame, .target = data_frame),

	ALLOW(allow_round_trip, round_trip, .target = data_frame),
	ALLOW(allow_read_only_alias, round_trip, .target = mapped_data,
	      .role = HILPS_ROLE_USER_L3, .bits = USER_RO),
	{}
};
