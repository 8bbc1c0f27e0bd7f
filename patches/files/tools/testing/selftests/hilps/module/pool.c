// SPDX-License-Identifier: GPL-2.0-only
/* A table goes from one process to the next unwiped, so nothing may be left in it. */
#include "test.h"

#include <linux/mman.h>
#include <linux/rcupdate.h>

#define LEFTOVER	0x5a00ULL	/* not a valid descriptor */

static int find_entry(pte_t *pte, unsigned long va, void *found)
{
	*(pte_t **)found = pte;
	return 0;
}

/* Like a driver that maps a page outside its VMA, where no unmapping will look. */
static void leftover(struct test *t)
{
	unsigned long start = vm_mmap(NULL, 0, 3 * PMD_SIZE, PROT_NONE, MAP_PRIVATE, 0);
	unsigned long hole = ALIGN(start, PMD_SIZE) + PAGE_SIZE;
	u64 *entry = NULL;

	if (!check(t, !IS_ERR_VALUE(start)))
		return;
	vm_munmap(hole, PAGE_SIZE);
	if (check_eq(t, apply_to_page_range(current->mm, hole, PAGE_SIZE, find_entry, &entry), 0)) {
		pgtable_xchg(entry, LEFTOVER);
		check_eq(t, READ_ONCE(*entry), LEFTOVER);
	}

	vm_munmap(start, 3 * PMD_SIZE);
	rcu_barrier();
	check(t, entry && READ_ONCE(*entry) != LEFTOVER);
}

const struct test_case pool_cases[] = {
	ALLOW(allow_leftover, leftover),
	{}
};
