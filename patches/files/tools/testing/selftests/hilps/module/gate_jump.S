/* SPDX-License-Identifier: GPL-2.0-only */
/* The way into the gate with chosen registers, and the way back. */
#include <linux/linkage.h>

#include <asm/assembler.h>

/*
 * u64 gate_jump(u64 value, u64 lr, u64 irq_delay, u64 *tcr)
 *
 * Go where ELR_EL1 and SPSR_EL1 say, with the null call in x8 and @value in the
 * other registers. It returns through gate_catch, with that one's caller.
 */
SYM_FUNC_START(gate_jump)
	stp	x29, x30, [sp, #-112]!
	stp	x3, x18, [sp, #16]
	stp	x19, x20, [sp, #32]
	stp	x21, x22, [sp, #48]
	stp	x23, x24, [sp, #64]
	stp	x25, x26, [sp, #80]
	stp	x27, x28, [sp, #96]

	mrs	x3, cntvct_el0
	add	x3, x3, x2
	msr	cntv_cval_el0, x3
	isb

	mov	x30, x1
	mov	x8, xzr
	.irp	n, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20
	mov	x\n, x0
	.endr
	.irp	n, 21, 22, 23, 24, 25, 26, 27, 28, 29
	mov	x\n, x0
	.endr
	eret
SYM_FUNC_END(gate_jump)

/* SP is the one register that every path through the gate leaves alone. */
SYM_FUNC_START(gate_catch)
	msr	daifset, #0xf
	mrs	x1, tcr_el1
	mov	x0, x30

	ldp	x3, x18, [sp, #16]
	str	x1, [x3]
	ldp	x19, x20, [sp, #32]
	ldp	x21, x22, [sp, #48]
	ldp	x23, x24, [sp, #64]
	ldp	x25, x26, [sp, #80]
	ldp	x27, x28, [sp, #96]
	ldp	x29, x30, [sp], #112
	ret
SYM_FUNC_END(gate_catch)
