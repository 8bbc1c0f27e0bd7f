// SPDX-License-Identifier: GPL-2.0-only
/* Linux's table allocators, on top of the pools. */
#include "internal.h"

#include <linux/mm.h>

#include <asm/pgalloc.h>

static void *address_or_null(struct page *page)
{
	return page ? page_address(page) : NULL;
}

pte_t *pte_alloc_one_kernel(struct mm_struct *mm)
{
	return address_or_null(hilps_table_alloc(HILPS_ROLE_KERNEL_L3, GFP_PGTABLE_KERNEL));
}

void pte_free_kernel(struct mm_struct *mm, pte_t *pte)
{
	hilps_table_free(virt_to_page(pte), HILPS_ROLE_KERNEL_L3);
}

pgtable_t pte_alloc_one(struct mm_struct *mm)
{
	struct page *page = hilps_table_alloc(HILPS_ROLE_USER_L3, GFP_PGTABLE_USER);

	if (page && !pagetable_pte_ctor(page_ptdesc(page))) {
		hilps_table_free(page, HILPS_ROLE_USER_L3);
		return NULL;
	}
	return page;
}

void pte_free(struct mm_struct *mm, pgtable_t page)
{
	pagetable_pte_dtor(page_ptdesc(page));
	hilps_table_free(page, HILPS_ROLE_USER_L3);
}

/* pud_free_pmd_page() passes no mm for the kernel's. */
static enum hilps_role pmd_role(struct mm_struct *mm)
{
	return !mm || mm == &init_mm ? HILPS_ROLE_KERNEL_L2 : HILPS_ROLE_USER_L2;
}

/*
 * mmu_gather keeps no note of a table's level, and a ptdesc has no spare field.
 * So PG_checked marks a PMD table, and PG_dirty a PUD table.
 */
static enum hilps_role marked_role(struct page *page)
{
	if (PageDirty(page))
		return HILPS_ROLE_USER_L1;
	return PageChecked(page) ? HILPS_ROLE_USER_L2 : HILPS_ROLE_USER_L3;
}

static void free_marked(struct page *page, enum hilps_role role)
{
	ClearPageChecked(page);
	ClearPageDirty(page);
	hilps_table_free(page, role);
}

pmd_t *pmd_alloc_one(struct mm_struct *mm, unsigned long addr)
{
	gfp_t gfp = mm == &init_mm ? GFP_PGTABLE_KERNEL : GFP_PGTABLE_USER;
	struct page *page = hilps_table_alloc(pmd_role(mm), gfp);

	if (!page)
		return NULL;
	if (!pagetable_pmd_ctor(page_ptdesc(page))) {
		hilps_table_free(page, pmd_role(mm));
		return NULL;
	}
	SetPageChecked(page);
	return page_address(page);
}

void pmd_free(struct mm_struct *mm, pmd_t *pmd)
{
	pagetable_pmd_dtor(virt_to_ptdesc(pmd));
	free_marked(virt_to_page(pmd), pmd_role(mm));
}

#if CONFIG_PGTABLE_LEVELS > 3
pud_t *pud_alloc_one(struct mm_struct *mm, unsigned long addr)
{
	struct page *page;

	/* The loader has made all that the kernel can have. */
	if (WARN_ON_ONCE(mm == &init_mm))
		return NULL;

	page = hilps_table_alloc(HILPS_ROLE_USER_L1, GFP_PGTABLE_USER);
	if (!page)
		return NULL;
	pagetable_pud_ctor(page_ptdesc(page));
	SetPageDirty(page);
	return page_address(page);
}

void __pud_free(struct mm_struct *mm, pud_t *pud)
{
	pagetable_pud_dtor(virt_to_ptdesc(pud));
	free_marked(virt_to_page(pud), HILPS_ROLE_USER_L1);
}
#endif

/* From mmu_gather, which has already run the destructor. */
void hilps_remove_table(void *page)
{
	free_marked(page, marked_role(page));
}

void *hilps_pgd_alloc(void)
{
	return address_or_null(hilps_table_alloc(HILPS_ROLE_USER_ROOT, GFP_PGTABLE_USER));
}

void hilps_pgd_free(void *pgd)
{
	hilps_table_free(virt_to_page(pgd), HILPS_ROLE_USER_ROOT);
}
