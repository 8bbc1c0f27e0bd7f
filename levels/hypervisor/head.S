/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways in and out. */
#include "hypervisor.h"

#define FRAME_SIZE	(34 * 8)

	.macro	set_stack
	mrs	x9, mpidr_el1
	and	x9, x9, #MAX_CPUS - 1
	adr	x10, stacks + (1 << STACK_SHIFT)
	add	x10, x10, x9, lsl #STACK_SHIFT
	mov	sp, x10
	.endm

	.macro	registers, op, a, b, rest:vararg
	\op	x\a, x\b, [sp, #8 * \a]
	.ifnb	\rest
	registers \op, \rest
	.endif
	.endm

#define ALL	0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, \
		23, 24, 25, 26, 27, 28, 29

	.global	start, cpu_start, enter_guest, vectors

	.section .head, "ax"
/* From the firmware, with the MMU off and the device tree in x0. */
start:
	adr	x9, bss_start
	adr	x10, image_end
1:	stp	xzr, xzr, [x9], #16
	cmp	x9, x10
	b.lo	1b
	set_stack
	b	cold_start

/* From the inner domain, where the firmware started this core. */
cpu_start:
	set_stack
	b	run_guest

/* Linux wants 0 in x1-x3. */
enter_guest:
	msr	elr_el2, x0
	mov	x0, #SPSR_EL1_MASKED
	msr	spsr_el2, x0
	mov	x0, x1
	.irp	n, 1, 2, 3
	mov	x\n, xzr
	.endr
	set_stack
	eret

guest_trap:
	sub	sp, sp, #FRAME_SIZE
	registers stp, ALL
	mrs	x0, elr_el2
	mrs	x1, spsr_el2
	stp	x30, x0, [sp, #8 * 30]
	str	x1, [sp, #8 * 32]
	mov	x0, sp
	bl	trap
	ldp	x30, x0, [sp, #8 * 30]
	ldr	x1, [sp, #8 * 32]
	msr	elr_el2, x0
	msr	spsr_el2, x1
	registers ldp, ALL
	add	sp, sp, #FRAME_SIZE
	eret

/* Interrupts go straight to the guest, so only its traps are expected. */
	.balign	128
vectors:
	.irp	slot, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.balign	128
	.if	\slot == 8 || \slot == 12
	b	guest_trap
	.else
	b	fatal
	.endif
	.endr

	.bss
	.balign	16
stacks:
	.space	MAX_CPUS << STACK_SHIFT
