/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways into and out of the test firmware, which runs at EL2 with its MMU off. */

#define STACK_SHIFT	12
#define PSTATE_EL1	0x3c5

	.macro	reset_stack
	mrs	x9, mpidr_el1
	and	x9, x9, #0xff
	adr	x10, stacks + (1 << STACK_SHIFT)
	add	x10, x10, x9, lsl #STACK_SHIFT
	mov	sp, x10
	.endm

	.macro	transfer, op
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 30
	\op	x\n, [sp, #8 * \n]
	.endr
	.endm

	.text
	.global	_start, enter_el1
/* Every core starts here. */
_start:
	reset_stack
	adr	x0, vectors
	msr	vbar_el2, x0
	b	start_core

/* void enter_el1(u64 context, u64 entry) */
enter_el1:
	reset_stack
	msr	elr_el2, x1
	mov	x1, #PSTATE_EL1
	msr	spsr_el2, x1
	ldr	x1, =0xdeadbeefdeadbeef
	.irp	n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
	mov	x\n, x1
	.endr
	.irp	n, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
	mov	x\n, x1
	.endr
	eret

smc_trap:
	sub	sp, sp, #256
	transfer str
	mov	x0, sp
	bl	serve
	str	x0, [sp]
	mrs	x0, elr_el2
	add	x0, x0, #4
	msr	elr_el2, x0
	transfer ldr
	add	sp, sp, #256
	eret

	.balign	2048
vectors:
	.rept	8
	b	.
	.balign	128
	.endr
	b	smc_trap

	.bss
	.balign	16
stacks:
	.space	MAX_CORES << STACK_SHIFT
