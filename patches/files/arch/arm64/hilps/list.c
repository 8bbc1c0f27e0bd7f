// SPDX-License-Identifier: GPL-2.0-only
/* Send the lists of <linux/hilps_list.h>. */
#include "internal.h"

#include <linux/hilps_list.h>

static_assert(PTE_DIRTY == BIT(55));
static_assert(2 * HILPS_MAX_STORES <= HILPS_MAX_LIST);

DEFINE_PER_CPU(struct hilps_list, hilps_list);

static phys_addr_t table_of(u64 entry)
{
	return __lm_to_phys(__tag_reset(entry)) & PAGE_MASK;
}

/* After a refusal, lose only the stores that are at fault. */
static noinline void store_singly(const u64 *word, const u64 *end)
{
	for (; word < end; word += 2)
		pgtable_xchg((u64 *)word[0], word[1]);
}

void hilps_list_send(struct hilps_list *list, enum hilps_call call)
{
	phys_addr_t table = table_of(list->start[0]);
	u64 words = list->next - list->start;

	if (call != HILPS_CALL_SET_ENTRIES)
		hilps_call(call, table, words, table_of((u64)list->child));
	else if (hilps_refused(hilps_call(call, table, words / 2, 0)))
		store_singly(list->start, list->next);
	list->next = list->start;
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
