// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tables that Linux boots on are static: swapper_pg_dir, init_pg_dir and
 * the fixmap's. They share blocks and contiguous entries with writable data, so
 * they cannot be write-protected where they are. Move them out, in the same
 * step that changes TTBR1 anyway.
 */
#include "internal.h"

#include <linux/libfdt.h>
#include <linux/memblock.h>
#include <linux/of_fdt.h>

#include <asm/sections.h>

static bool __init in_image(phys_addr_t pa)
{
	return pa >= __pa_symbol(_text) && pa < __pa_symbol(_end);
}

static u64 *__init new_table(void)
{
	u64 *table = memblock_alloc(PAGE_SIZE, PAGE_SIZE);

	if (!table)
		panic("hilps: no memory for the kernel's tables");
	return table;
}

/* Only tables in the image lead to others there. Recurses once for each level. */
static u64 *__init copy_table(phys_addr_t pa, int level)
{
	u64 *table = new_table();

	memcpy(table, __va(pa), PAGE_SIZE);

	for (u64 *entry = table; entry < table + PTRS_PER_PTE; entry++) {
		phys_addr_t next = *entry & PTE_ADDR_LOW;

		if (!(*entry & PTE_VALID))
			continue;

		if (level < 3 && (*entry & PTE_TABLE_BIT)) {
			if (in_image(next))
				*entry += __pa(copy_table(next, level + 1)) - next;
		} else if (!(*entry & PTE_PXN)) {
			/* rodata=off has left the text writable. */
			*entry = (*entry & ~PTE_WRITE) | PTE_RDONLY;
		}
	}
	return table;
}

/*
 * With four levels, no walker reads Linux's root: the private root has the same
 * entries. Those never change, so make all that vmalloc could come to need.
 */
static void __init populate_vmalloc(u64 *root)
{
	for (u64 va = MODULES_VADDR; va < VMALLOC_END; va += PGDIR_SIZE)
		if (!root[pgd_index(va)])
			root[pgd_index(va)] = __pa(new_table()) | P4D_TYPE_TABLE | P4D_TABLE_UXN;
}

/* An older kernel maps the device tree with blocks, and so aliases the free frames around it. */
static void __init trim_device_tree(pgd_t *root)
{
	u64 start = PAGE_ALIGN_DOWN((u64)initial_boot_params);
	u64 end = (u64)initial_boot_params + fdt_totalsize(initial_boot_params);

	for (u64 block = start & PMD_MASK; block < end; block += PMD_SIZE) {
		p4d_t *p4d = p4d_offset(pgd_offset_pgd(root, block), block);
		pmd_t *pmd = pmd_offset(pud_offset(p4d, block), block);
		u64 *table;

		if (!pmd_sect(*pmd))
			continue;
		table = new_table();
		for (u64 va = max(block, start); va < min(block + PMD_SIZE, end); va += PAGE_SIZE)
			table[pte_index(va)] = (pmd_val(*pmd) + va - block) | PTE_TYPE_PAGE;
		*pmd = __pmd(__pa(table) | PMD_TYPE_TABLE);
	}
}

/* No kernel table may change between this and the switch to the copy. */
pgd_t *__init hilps_copy_image_tables(void)
{
	u64 *root = copy_table(__pa_symbol(swapper_pg_dir), HILPS_ROOT_LEVEL);

	trim_device_tree((pgd_t *)root);
	if (HILPS_ROOT_LEVEL == 0)
		populate_vmalloc(root);
	return (pgd_t *)root;
}
