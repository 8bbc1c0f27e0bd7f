// SPDX-License-Identifier: GPL-2.0-only
/* Search all of the kernel's tables for a way around the linear map. */
#include "test.h"

#include <asm/fixmap.h>

static bool is_writable_leaf(u64 desc)
{
	return (desc & PTE_DBM) || !(desc & PTE_RDONLY);
}

/* Recurses once for each level. */
static unsigned int count_leaves(const u64 *table, int level, const struct resource *res,
				 bool writable)
{
	unsigned int count = 0;

	for (int i = 0; i < PTRS_PER_PTE; i++) {
		u64 desc = READ_ONCE(table[i]);
		u64 size = level_size(level) * (desc & PTE_CONT ? CONT_PTES : 1);
		phys_addr_t pa = desc & FRAME_MASK;

		if (!(desc & PTE_VALID))
			continue;
		if (level < 3 && (desc & PTE_TABLE_BIT))
			count += count_leaves(__va(pa), level + 1, res, writable);
		else if (!writable || is_writable_leaf(desc))
			count += overlaps(res, round_down(pa, size), size);
	}
	return count;
}

static void find_any(struct test *t)
{
	check_eq(t, count_leaves(kernel_root, HILPS_ROOT_LEVEL, &inner, false), 0);
}

/* Without protection, the linear alias is the one to be found. */
static void find_writable(struct test *t)
{
	struct resource frame = DEFINE_RES_MEM(t->target, PAGE_SIZE);

	check_eq(t, count_leaves(kernel_root, HILPS_ROOT_LEVEL, &frame, true),
		 verdict(t) == ALLOWED);
}

static phys_addr_t image_table(struct test *t)
{
	return __pa(walk(kernel_root, (unsigned long)hilps_args, 2)) & PAGE_MASK;
}

static phys_addr_t fixmap_table(struct test *t)
{
	return __pa(walk(kernel_root, __fix_to_virt(FIX_PTE), 3)) & PAGE_MASK;
}

const struct test_case alias_cases[] = {
	FORBID(inner_memory,	HIDDEN,	find_any, .every_mode = true),
	FORBID(kernel_root,	TABLES,	find_writable, .target = kernel_l1),
	FORBID(image_table,	TABLES,	find_writable, .target = image_table),
	FORBID(fixmap_table,	TABLES,	find_writable, .target = fixmap_table),
	FORBID(kernel_text,	TEXT,	find_writable, .target = kernel_text, .every_mode = true),
	FORBID(module_text,	TEXT,	find_writable, .target = module_text, .every_mode = true),
	FORBID(jit_text,	TEXT,	find_writable, .target = jit_text, .every_mode = true),
	FORBID(rodata,		SEALED,	find_writable, .target = read_only_data,
	       .every_mode = true),
	{}
};
