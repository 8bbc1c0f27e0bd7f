// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each case starts with a frame of data and two empty tables of each role: a
 * holder to put entries in, and a spare to aim at. No walker can reach them, so
 * a control may store the wildest descriptor, even on real hardware.
 *
 * The tables have a 2 MiB block to themselves, and so does the data. A large
 * leaf thus breaks just the rule that its case names.
 */
#include "test.h"

#include <asm/tlbflush.h>

#define ARENA_ORDER	get_order(2 * SZ_2M)

static const enum hilps_role roles[] = {
	HILPS_ROLE_USER_L0, HILPS_ROLE_USER_L1, HILPS_ROLE_USER_L2, HILPS_ROLE_USER_L3,
	HILPS_ROLE_KERNEL_L2, HILPS_ROLE_KERNEL_L3,
};

static void *arena;
static u64 *data_alias, data_alias_desc;

/* Each is alone in its contiguous group, and is not the first frame of it. */
phys_addr_t holder(enum hilps_role role)
{
	return __pa(arena) + role * SZ_64K + PAGE_SIZE;
}

phys_addr_t spare(enum hilps_role role)
{
	return holder(role) + SZ_1M;
}

phys_addr_t data_frame(struct test *t)
{
	return __pa(arena) + SZ_2M + PAGE_SIZE;
}

void claim_table(struct test *t, phys_addr_t pa, enum hilps_role role)
{
	guard(irqsave)();
	hilps_args()[0] = pa;
	allowed(t, HILPS_CALL_CLAIM_TABLES, 1, role);
}

void release_table(struct test *t, phys_addr_t pa)
{
	scoped_guard(irqsave) {
		hilps_args()[0] = pa;
		allowed(t, HILPS_CALL_RELEASE_TABLES, 1, 0);
	}
	flush_tlb_kernel_range((unsigned long)__va(pa), (unsigned long)__va(pa) + PAGE_SIZE);
}

void fixture_set_up(struct test *t)
{
	memset64(__va(data_frame(t)), DATA_PATTERN, PTRS_PER_PTE);

	guard(irqsave)();
	for (int i = 0; i < ARRAY_SIZE(roles); i++) {
		hilps_args()[0] = holder(roles[i]);
		hilps_args()[1] = spare(roles[i]);
		allowed(t, HILPS_CALL_CLAIM_TABLES, 2, roles[i]);
	}
}

static void empty_table(struct test *t, phys_addr_t table)
{
	for (phys_addr_t entry = table; entry < table + PAGE_SIZE; entry += sizeof(u64))
		if (entry_at(entry))
			allowed(t, HILPS_CALL_SET_ENTRY, entry, 0);
}

/* If the data became text, and no leaf executes it now, this turns it back. */
void restore_data(struct test *t)
{
	allowed(t, HILPS_CALL_SET_ENTRY, __pa(data_alias), data_alias_desc);
	flush_tlb_all();
}

/* The release would fail if a refused call had left a reference behind. */
void fixture_tear_down(struct test *t)
{
	for (int i = 0; i < ARRAY_SIZE(roles); i++) {
		empty_table(t, holder(roles[i]));
		empty_table(t, spare(roles[i]));
	}

	scoped_guard(irqsave) {
		for (int i = 0; i < ARRAY_SIZE(roles); i++) {
			hilps_args()[2 * i] = holder(roles[i]);
			hilps_args()[2 * i + 1] = spare(roles[i]);
		}
		allowed(t, HILPS_CALL_RELEASE_TABLES, 2 * ARRAY_SIZE(roles), 0);
	}
	restore_data(t);
}

int __init fixture_init(void)
{
	arena = (void *)__get_free_pages(GFP_KERNEL | __GFP_RETRY_MAYFAIL, ARENA_ORDER);
	if (!arena)
		return -ENOMEM;

	data_alias = walk(kernel_root, (unsigned long)__va(data_frame(NULL)), 3);
	data_alias_desc = *data_alias;
	return 0;
}

void fixture_exit(void)
{
	free_pages((unsigned long)arena, ARENA_ORDER);
}
