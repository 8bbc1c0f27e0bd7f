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
/* LDR and STR, with no offset. */
#define PLAIN_MASK		0x3fbffc00
#define PLAIN			0x39000000
#define INSN_SIZE		GENMASK(31, 30)
#define INSN_LOAD		BIT(22)
#define INSN_OFFSET		GENMASK(20, 12)
#define INSN_BASE		GENMASK(9, 5)
#define INSN_DATA		GENMASK(4, 0)

/* Empty unless the linear map has a page table there. */
static pte_t linear_pte(unsigned long address)
{
	pmd_t *pmd = hilps_find_pmd(&init_mm, address);

	return pmd && pmd_table(READ_ONCE(*pmd)) ? __ptep_get(pte_offset_kernel(pmd, address)) :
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

/* An older kernel has plain ones on a core without UAO. */
static bool is_uaccess(u32 insn, unsigned long pc)
{
	return (insn & UNPRIVILEGED_MASK) == UNPRIVILEGED ||
	       (HILPS_BEFORE_6_1 && (insn & PLAIN_MASK) == PLAIN && search_exception_tables(pc));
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

	if (!is_uaccess(insn, regs->pc) ||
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
	if (address >= TASK_SIZE_64 || !__hilps_protects(current->mm))
		return false;
	if (!emulate(regs) && !fixup_exception(regs))
		die("access to a protected process outside uaccess routines", regs, 0);
	return true;
}
