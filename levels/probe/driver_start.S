/* SPDX-License-Identifier: GPL-2.0-only */
/* The driver's first instructions, and its own accesses through stage 2. */

	.global	start, guest_access

	.section .head, "ax"
start:
	b	1f
	.org	16
	.quad	0x10000		// its size, where a kernel's header has it
1:	adr	x0, stack_top
	mov	sp, x0
	adr	x0, vectors
	msr	vbar_el1, x0
	isb
	b	drive

/* (address, &value, write): returns ESR, or 0 */
guest_access:
	ldr	x3, [x1]
	cbnz	x2, 1f
	ldr	x3, [x0]
	str	x3, [x1]
	b	2f
1:	str	x3, [x0]
2:	mov	x0, xzr
	ret

	.balign	2048
vectors:
	.space	4 * 128
	mrs	x0, esr_el1
	ret

	.data
	.balign	16
	.space	4096
stack_top:
