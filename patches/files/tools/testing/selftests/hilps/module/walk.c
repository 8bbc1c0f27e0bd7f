// SPDX-License-Identifier: GPL-2.0-only
/* Find out how things are mapped, from the tables and from the MMU itself. */
#include "test.h"

#include <linux/uaccess.h>

u64 *kernel_root;

/* The entry for @va in its table of @level, or NULL if there is no such table. */
u64 *walk(u64 *root, unsigned long va, int level)
{
	u64 *table = root;

	for (int at = HILPS_ROOT_LEVEL; ; at++) {
		u64 *entry = table + va / level_size(at) % PTRS_PER_PTE;
		u64 desc;

		if (get_kernel_nofault(desc, entry))
			return NULL;
		if (at == level)
			return entry;
		if ((desc & PMD_TYPE_MASK) != PMD_TYPE_TABLE ||
		    !pfn_is_map_memory(PHYS_PFN(desc & FRAME_MASK)))
			return NULL;
		table = __va(desc & FRAME_MASK);
	}
}

/* The page or block that maps a kernel address. */
u64 *find_leaf(const void *va)
{
	return walk(kernel_root, (unsigned long)va, 3) ?: walk(kernel_root, (unsigned long)va, 2);
}

/* Returns PAR_EL1. */
u64 try_translate(const void *va)
{
	guard(irqsave)();
	asm volatile("at s1e1r, %0; isb" : : "r" (va) : "memory");
	return read_sysreg_par();
}

/* Where a load from @va would go, or NO_FRAME. */
phys_addr_t translate(const void *va)
{
	u64 par = try_translate(va);

	return par & SYS_PAR_EL1_F ? NO_FRAME : (par & FRAME_MASK) | offset_in_page(va);
}

bool is_writable(const void *va)
{
	guard(irqsave)();
	asm volatile("at s1e1w, %0; isb" : : "r" (va) : "memory");
	return !(read_sysreg_par() & SYS_PAR_EL1_F);
}

static bool __init agrees_with_mmu(u64 *root, const void *va)
{
	u64 *entry = walk(root, (unsigned long)va, 3);

	return entry && (*entry & FRAME_MASK) == (translate(va) & PAGE_MASK);
}

static bool __init is_root(u64 *frame)
{
	return agrees_with_mmu(frame, &kernel_root) && agrees_with_mmu(frame, current->stack) &&
	       agrees_with_mmu(frame, frame);
}

/*
 * init_mm is not exported, and TTBR1 leads into the inner domain. So look among
 * the frames reserved at boot for the one that translates as the MMU does.
 */
int __init walk_init(void)
{
	int nid;

	for_each_online_node(nid) {
		for (unsigned long pfn = node_start_pfn(nid); pfn < node_end_pfn(nid); pfn++) {
			if (pfn_valid(pfn) && PageReserved(pfn_to_page(pfn)) &&
			    is_root(pfn_to_kaddr(pfn))) {
				kernel_root = pfn_to_kaddr(pfn);
				return 0;
			}
		}
	}
	return -ENXIO;
}
