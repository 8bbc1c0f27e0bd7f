// SPDX-License-Identifier: GPL-2.0-only
/*
 * Translate one address on the live tables under every shape of TCR.
 *
 * Most shapes unmap the kernel, so the probe runs from a user page that EL1 may
 * execute. That breaks the frames rule, and needs hilps=audit.
 */
#include "gate_test.h"

#include <linux/bitfield.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/uaccess.h>

#include <asm/cacheflush.h>
#include <asm/esr.h>
#include <asm/tlbflush.h>

#define TABLE_PXN	BIT_ULL(59)

/* Not shareable, since TCR.DS would take those bits for part of the address. */
#define PROT_PROBE	(PTE_TYPE_PAGE | PTE_AF | PTE_NG | PTE_RDONLY | PTE_UXN | \
			 PTE_ATTRINDX(MT_NORMAL))

/* The entries that lead to the probe's page, from the leaf up. */
struct walk {
	u64 *entry[4];
	u64 desc[4];
};

/* Exchange the live descriptors with those in @walk. */
static void exchange(struct walk *walk)
{
	for (int i = 0; i < CONFIG_PGTABLE_LEVELS; i++)
		walk->desc[i] = pgtable_xchg(walk->entry[i], walk->desc[i]);
	local_flush_tlb_all();
}

static struct walk executable_walk(unsigned long page)
{
	p4d_t *p4d = p4d_offset(pgd_offset(current->mm, page), page);
	pud_t *pud = pud_offset(p4d, page);
	pmd_t *pmd = pmd_offset(pud, page);
	pte_t *pte = pte_offset_kernel(pmd, page);
	phys_addr_t pa = __pte_to_phys(__ptep_get(pte));

	return (struct walk){
		.entry = { (u64 *)pte, (u64 *)pmd, (u64 *)pud, (u64 *)p4d },
		.desc = { pa | PROT_PROBE, pmd_val(*pmd) & ~TABLE_PXN,
			  pud_val(*pud) & ~TABLE_PXN, p4d_val(*p4d) & ~TABLE_PXN },
	};
}

static u64 __nocfi translate(unsigned long page, u64 tcr, u64 va)
{
	u64 (*probe)(u64 tcr, u64 va) = (void *)page;
	u64 daif = read_sysreg(daif), par;

	asm volatile("msr daifset, #0xf" : : : "memory");
	par = probe(tcr, va);
	write_sysreg(daif, daif);
	return par;
}

/* Any other fault means that the walk found a leaf, or left the tables. */
static bool is_unmapped(u64 par)
{
	return (par & SYS_PAR_EL1_F) &&
	       esr_fsc_is_translation_fault(FIELD_GET(SYS_PAR_EL1_FST, par));
}

static void try_shapes(unsigned long page, u64 va, u64 fields)
{
	u64 outer = read_sysreg(tcr_el1), shape = 0;
	unsigned int count = 0;

	do {
		u64 tcr = (outer & ~fields) | shape, par = translate(page, tcr, va);

		if (!is_unmapped(par))
			pr_info("reached tcr=%llx par=%llx\n", tcr, par);
		count++;
		shape = (shape - fields) & fields;	/* the next subset of those bits */
	} while (shape);
	pr_info("swept shapes=%u\n", count);
}

static void sweep_from(unsigned long page, u64 va, u64 fields)
{
	struct walk walk = executable_walk(page);
	unsigned long alias = (unsigned long)__va(walk.desc[0] & PTE_ADDR_LOW);

	flush_icache_range(alias, alias + PAGE_SIZE);

	guard(irqsave)();
	exchange(&walk);
	try_shapes(page, va, fields);
	exchange(&walk);
}

/* Try every value of the TCR bits in @fields. None of them may unmap the probe. */
int gate_sweep(u64 va, u64 fields)
{
	unsigned long page = vm_mmap(NULL, 0, PAGE_SIZE, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, 0);
	int err = 0;

	if (IS_ERR_VALUE(page))
		return page;

	if (copy_to_user((void __user *)page, gate_probe, gate_probe_end - gate_probe))
		err = -EFAULT;
	else
		sweep_from(page, va, fields);
	vm_munmap(page, PAGE_SIZE);
	return err;
}
