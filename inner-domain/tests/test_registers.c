// SPDX-License-Identifier: GPL-2.0-only
/* The rule "registers". */
#include "test.h"

static struct call flip(enum hilps_reg reg, int bit)
{
	return CALL(SET_REGISTER, reg, machine.cpus[0].regs[reg] ^ 1ULL << bit);
}

FORBIDDEN(registers_mmu_off, REGISTERS, UNLESS_OFF)
{
	return flip(HILPS_REG_SCTLR, 0);
}

FORBIDDEN(registers_dcache_off, REGISTERS, UNLESS_OFF)
{
	return flip(HILPS_REG_SCTLR, 2);
}

FORBIDDEN(registers_big_endian, REGISTERS, UNLESS_OFF)
{
	return flip(HILPS_REG_SCTLR, 25);
}

FORBIDDEN(registers_exception_entry_unsynchronized, REGISTERS, UNLESS_OFF)
{
	return flip(HILPS_REG_SCTLR, 22);
}

FORBIDDEN(registers_wxn, REGISTERS, IF_ENFORCING)
{
	return flip(HILPS_REG_SCTLR, 19);
}

FORBIDDEN(registers_bti_back_off, REGISTERS, IF_ENFORCING)
{
	must(flip(HILPS_REG_SCTLR, 36));
	return flip(HILPS_REG_SCTLR, 36);
}

FORBIDDEN(registers_mair_of_inner_memory, REGISTERS, UNLESS_OFF)
{
	return flip(HILPS_REG_MAIR, 7);
}

FORBIDDEN(registers_mair, REGISTERS, IF_ENFORCING)
{
	return flip(HILPS_REG_MAIR, 8);
}

FORBIDDEN(registers_vbar_in_kernel, REGISTERS, ALWAYS)
{
	return CALL(SET_REGISTER, HILPS_REG_VBAR, TEXT_PAGES + LINEAR_OFFSET);
}

FORBIDDEN(registers_vbar_past_vectors, REGISTERS, ALWAYS)
{
	return CALL(SET_REGISTER, HILPS_REG_VBAR, HILPS_VECTORS(HILPS_NR_VECTORS));
}

FORBIDDEN(registers_t1sz, REGISTERS, ALWAYS)
{
	return flip(HILPS_REG_TCR, 17);
}

FORBIDDEN(registers_ttbr0, REGISTERS, ALWAYS)
{
	return CALL(SET_REGISTER, HILPS_REG_TTBR0, A_USER_L1);
}

FORBIDDEN(registers_ttbr1, REGISTERS, ALWAYS)
{
	return CALL(SET_REGISTER, HILPS_REG_TTBR1, KERNEL_ROOT);
}

FORBIDDEN(registers_tcr2, REGISTERS, ALWAYS)
{
	return flip(HILPS_REG_TCR2, 1);
}

FORBIDDEN(registers_pir, REGISTERS, ALWAYS)
{
	return flip(HILPS_REG_PIR, 0);
}

FORBIDDEN(registers_por, REGISTERS, ALWAYS)
{
	return flip(HILPS_REG_POR, 0);
}
