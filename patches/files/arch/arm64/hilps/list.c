// SPDX-License-Identifier: GPL-2.0-only
/* Send the lists of <linux/hilps_list.h>. */
#include "internal.h"

#include <linux/hilps_list.h>

static_assert(PTE_DIRTY >> 55 == 1);
static_assert(2 * HILPS_MAX_STORES <= HILPS_MAX_LIST);

DEFINE_PER_CPU(struct hilps_list, hilps_list);

static phys_addr_t table_of(const void *entry)
{
	return __lm_to_phys(__tag_reset((u64)entry)) & PAGE_MASK;
}

/* Empty the list, and return how many words it had. They stay where they are. */
static u64 take(struct hilps_list *list)
{
	u64 words = list->next - list->start;

	list->next = list->start;
	return words;
}

void hilps_list_send_clear(struct hilps_list *list)
{
	const void *first = (void *)list->start[0];
	u64 count = take(list);

	hilps_table_filled(virt_to_page(first), -count);
	hilps_call(HILPS_CALL_CLEAR_ENTRIES, table_of(first), count, 0);
}

void hilps_list_send_fork(struct hilps_list *list)
{
	const void *first = (void *)list->start[0];
	u64 count = take(list);

	hilps_table_filled(virt_to_page(list->child), count);
	hilps_call(HILPS_CALL_FORK_ENTRIES, table_of(first), count, table_of(list->child));
}

/* After a refusal, lose only the stores that are at fault. */
static noinline void store_singly(const u64 *word, u64 count)
{
	hilps_table_filled(virt_to_page((void *)word[0]), -count);
	for (; count--; word += 2)
		pgtable_xchg((u64 *)word[0], word[1]);
}

void hilps_list_send_map(struct hilps_list *list)
{
	const u64 *words = list->start;
	const void *first = (void *)words[0];
	u64 count = take(list) / 2;

	hilps_table_filled(virt_to_page(first), count);
	if (hilps_refused(hilps_call(HILPS_CALL_SET_ENTRIES, table_of(first), count, 0)))
		store_singly(words, count);
}

static int __init hilps_list_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		u64 *start = hilps_args_of(cpu) + HILPS_LIST_ARGS;

		per_cpu(hilps_list, cpu) = (struct hilps_list){ .next = start, .start = start };
	}
	return 0;
}
early_initcall(hilps_list_init);
