/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Takes the place of <asm-generic/pgalloc.h>: a table is a frame that the inner
 * domain has claimed, and must not go straight back to the page allocator.
 */
#ifndef __ASM_HILPS_PGALLOC_H
#define __ASM_HILPS_PGALLOC_H

#include <linux/gfp.h>
#include <linux/mm_types.h>

#define GFP_PGTABLE_KERNEL	(GFP_KERNEL | __GFP_ZERO)
#define GFP_PGTABLE_USER	(GFP_PGTABLE_KERNEL | __GFP_ACCOUNT)

pte_t *pte_alloc_one_kernel(struct mm_struct *mm);
void pte_free_kernel(struct mm_struct *mm, pte_t *pte);

pgtable_t pte_alloc_one(struct mm_struct *mm);
void pte_free(struct mm_struct *mm, pgtable_t page);

pmd_t *pmd_alloc_one(struct mm_struct *mm, unsigned long addr);
void pmd_free(struct mm_struct *mm, pmd_t *pmd);

#if CONFIG_PGTABLE_LEVELS > 3
pud_t *pud_alloc_one(struct mm_struct *mm, unsigned long addr);
void __pud_free(struct mm_struct *mm, pud_t *pud);
#endif

#endif /* __ASM_HILPS_PGALLOC_H */
