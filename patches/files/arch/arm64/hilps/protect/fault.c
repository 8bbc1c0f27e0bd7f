// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's own faults on a protected process's memory. */
#include "protect.h"

#include <linux/bitfield.h>
#include <linux/extable.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#include <asm/ptrace.h>
#include <asm/system_misc.h>

/* LDTR and STTR, of any size. */
#define UNPRIVILEGED_MASK	0x3fa00c00
#define UNPRIVILEGED		0x38000800
#define INSN_SIZE		GENMASK(31, 30)
#define INSN_LOAD		BIT(22)
#define INSN_OFFSET		GENMASK(20, 12)
#define INSN_BASE		GENMASK(9, 5)
#define INSN_DATA		GENMASK(4, 0)

/* Empty unless the linear map has a page table there. */
static pte_t linear_pte(unsigned long address)
{
	p4d_t *p4d = p4d_offset(pgd_offset_k(address), address);
	pud_t *pud = p4d_present(p4dp_get(p4d)) ? pud_offset(p4d, address) : NULL;
	pmd_t *pmd = pud && pud_table(pudp_get(pud)) ? pmd_offset(pud, address) : NULL;

	return pmd && pmd_table(pmdp_get(pmd)) ? __ptep_get(pte_offset_kernel(pmd, address)) :
						 __pte(0);
}

static bool is_marked(pte_t pte)
{
	return (pte_val(pte) & (HILPS_ALIAS_HIDDEN | PTE_VALID)) == HILPS_ALIAS_HIDDEN;
}

bool hilps_is_hidden(struct page *page)
{
	return is_marked(linear_pte((unsigned long)page_address(page)));
}

/* Whoever has a reference to the page, such as ptrace or a core dump, gets it encrypted. */
static bool expose(unsigned long address)
{
	pte_t pte = linear_pte(address);

	return pte_valid(pte) || (is_marked(pte) &&
	       protect_call(HILPS_EXPOSE, __lm_to_phys(address) & PAGE_MASK, 0, 0) == HILPS_DONE);
}

/*
 * get_user() and put_user() are single instructions all over the kernel. They always fault
 * for a protected process, whose tables are never loaded, and so need no hook.
 */
static bool emulate(struct pt_regs *regs)
{
	u32 insn = le32_to_cpup((__le32 *)regs->pc);
	unsigned long size = 1 << FIELD_GET(INSN_SIZE, insn);
	int reg = FIELD_GET(INSN_DATA, insn);
	u64 value = insn & INSN_LOAD ? 0 : pt_regs_read_reg(regs, reg);
	void __user *address = (void __user *)pt_regs_read_reg(regs, FIELD_GET(INSN_BASE, insn)) +
			       sign_extend64(FIELD_GET(INSN_OFFSET, insn), 8);

	if ((insn & UNPRIVILEGED_MASK) != UNPRIVILEGED ||
	    (insn & INSN_LOAD ? hilps_copy_from_user(&value, address, size) :
				hilps_copy_to_user(address, &value, size)))
		return false;

	if (insn & INSN_LOAD)
		pt_regs_write_reg(regs, reg, value);
	regs->pc += AARCH64_INSN_SIZE;
	return true;
}

bool __hilps_fixes_fault(unsigned long address, struct pt_regs *regs)
{
	if (__is_lm_address(address))
		return expose(address);
	if (address >= TASK_SIZE_MAX || !__hilps_protects(current->mm))
		return false;
	if (!emulate(regs) && !fixup_exception(regs))
		die("access to a protected process outside uaccess routines", regs, 0);
	return true;
}
