// SPDX-License-Identifier: GPL-2.0-only
/* Read and change live code. */
#include "gate_test.h"

#include <linux/bitfield.h>
#include <linux/irqflags.h>
#include <linux/mm.h>

#include <asm/hilps_call.h>
#include <asm/insn.h>

#define VECTOR_SIZE	128
#define MOVE_IMM	GENMASK(20, 5)
#define MOVE_HALFWORD	GENMASK(22, 21)

/* The gate is in none of the kernel's tables, so ask the MMU for the frame. */
int gate_patch(u64 va, const u32 *insns, size_t size)
{
	u64 par, pa;

	guard(irqsave)();
	asm volatile("at s1e1r, %0" : : "r" (va));
	isb();
	par = read_sysreg_par();
	if (par & SYS_PAR_EL1_F)
		return -EFAULT;

	pa = (par & SYS_PAR_EL1_PA) | offset_in_page(va);
	memcpy(hilps_args(), insns, size);
	return hilps_refused(hilps_call(HILPS_CALL_PATCH_TEXT, pa, size, 0)) ? -EPERM : 0;
}

/* Where a current-level vector enters Linux: the one constant that it builds. */
u64 gate_handler(unsigned int slot)
{
	const u32 *insn = (const u32 *)(read_sysreg(vbar_el1) + slot * VECTOR_SIZE);
	u64 va = 0;

	for (; !aarch64_insn_is_br(*insn); insn++)
		if (aarch64_insn_is_movz(*insn) || aarch64_insn_is_movk(*insn))
			va |= FIELD_GET(MOVE_IMM, *insn) << 16 * FIELD_GET(MOVE_HALFWORD, *insn);
	return va;
}
