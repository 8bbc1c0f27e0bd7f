// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guarded registers are mapped read-only. A store to one faults, and becomes a call,
 * so that their drivers need no change. One that is refused is logged, and lost.
 */
#include "dma.h"

#include <linux/bitfield.h>

#include <asm/esr.h>
#include <asm/hilps_dma.h>
#include <asm/ptrace.h>
#include <asm/traps.h>

#define INSN_SIZE	GENMASK(31, 30)
#define INSN_DATA	GENMASK(4, 0)

/* No store would pass in the rest of the mapping. Only devices write to the rest of an ITS. */
bool hilps_adjust_io_prot(phys_addr_t pa, size_t size, pgprot_t *prot)
{
	int index = hilps_mode == HILPS_MODE_OFF ? -1 : hilps_guard_at(pa, size);
	const struct hilps_guard *guard;

	if (index < 0)
		return true;
	guard = &hilps_guards[index];
	if (guard->checker != HILPS_CHECKER_ITS &&
	    (pa < guard->range.start || pa + size > guard->range.end)) {
		pr_err("cannot map %#zx@%#llx: only part of it is guarded\n", size, pa);
		return false;
	}
	*prot = __pgprot((pgprot_val(*prot) & ~PTE_WRITE) | PTE_RDONLY);
	return true;
}

/* What writel() and its kin compile to: one register, and no write-back. */
static bool is_plain_store(u32 insn)
{
	return (insn & 0x3fc00000) == 0x39000000 || (insn & 0x3fe00c00) == 0x38000000 ||
	       (insn & 0x3fe00c00) == 0x38200800;
}

static phys_addr_t translate(unsigned long address)
{
	u64 result;

	guard(irqsave)();
	asm volatile("at s1e1r, %0; isb" : : "r" (address));
	result = read_sysreg_par();
	return result & SYS_PAR_EL1_F ? PHYS_ADDR_MAX :
					(result & SYS_PAR_EL1_PA) + offset_in_page(address);
}

bool __hilps_emulates_store(unsigned long address, unsigned long esr, struct pt_regs *regs)
{
	u64 offset, value;
	phys_addr_t pa;
	int guard;
	u32 insn;

	if (ESR_ELx_EC(esr) != ESR_ELx_EC_DABT_CUR || !esr_fsc_is_permission_fault(esr) ||
	    address < TASK_SIZE_64)
		return false;
	pa = translate(address);
	guard = hilps_guard_at(pa, 1);
	insn = le32_to_cpup((__le32 *)regs->pc);
	if (guard < 0 || !is_plain_store(insn))
		return false;

	offset = pa - hilps_guards[guard].range.start;
	value = pt_regs_read_reg(regs, FIELD_GET(INSN_DATA, insn));
	if (!hilps_its_write(guard, offset, value, regs->pc))
		hilps_call_from(regs->pc, HILPS_CALL_IO,
				HILPS_DMA(HILPS_DMA_WRITE, guard, 1 << FIELD_GET(INSN_SIZE, insn)),
				offset, value);
	arm64_skip_faulting_instruction(regs, AARCH64_INSN_SIZE);
	return true;
}
