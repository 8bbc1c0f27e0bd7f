/* SPDX-License-Identifier: GPL-2.0-only */
/* Run code that may fault, and come back either way. */
#include <hilps/landings.h>
#include <hilps/ttbr0.h>

#define PASTE(name, el)		name##el
#define AT(name, el)		PASTE(name, el)
#define OWN(name)		AT(name##_el, HILPS_EL)

#define DAIF_ALL		0x3c0

	.macro	kept, op
	adrp	x9, state
	add	x9, x9, #:lo12:state
	\op	x19, x20, [x9, #16]
	\op	x21, x22, [x9, #32]
	\op	x23, x24, [x9, #48]
	\op	x25, x26, [x9, #64]
	\op	x27, x28, [x9, #80]
	\op	x29, x30, [x9, #96]
	\op	x10, x11, [x9, #112]
	\op	x12, x18, [x9]
	.endm

	.global	probe_jump, probe_peek, probe_poke, probe_time, probe_esr, probe_vectors

	.text
	.balign	4
probe_jump:
	mrs	x10, spsel
	mrs	x11, daif
	mov	x12, sp
	kept	stp
	msr	daifset, #0xf
	mov	x9, #DAIF_ALL | HILPS_EL << 2
	orr	x9, x9, x10
	msr	OWN(spsr), x9
	msr	OWN(elr), x0
	mov	x0, x1
	.irp	n, 1, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 17
	mov	x\n, x2
	.endr
	mov	x8, xzr
	adr	x30, returned
	eret

returned:
	mov	x1, xzr
	b	1f
faulted:
	mov	x0, xzr
	mrs	x1, OWN(esr)
1:	adrp	x2, probe_esr
	str	x1, [x2, #:lo12:probe_esr]
	kept	ldp
	str	xzr, [x9]
	msr	spsel, x10
	mov	sp, x12
	msr	daif, x11
	ret

probe_peek:
	ldr	x0, [x0]
	ret

probe_poke:
	str	x1, [x0]
	ret

/* Returns the counter's ticks. A round is seven instructions, besides the gate's. */
probe_time:
	stp	x19, x30, [sp, #-48]!
	stp	x20, x21, [sp, #16]
	str	x22, [sp, #32]
	mov	x19, x0
	mov	x20, x1
	isb
	mrs	x21, cntvct_el0
1:	mov	x8, xzr
	mov	x22, #HILPS_TTBR0_GATE
	cbz	x20, 3f
	blr	x22
	b	2f
3:	nop
	nop
2:	subs	x19, x19, #1
	b.ne	1b
	isb
	mrs	x0, cntvct_el0
	sub	x0, x0, x21
	ldr	x22, [sp, #32]
	ldp	x20, x21, [sp, #16]
	ldp	x19, x30, [sp], #48
	ret

/* A fault outside probe_jump() is the port's own. */
	.balign	2048
probe_vectors:
	.irp	slot, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.balign	128
	.if	\slot == 0 || \slot == 4
	adrp	x9, state
	ldr	x9, [x9, #:lo12:state]
	cbnz	x9, faulted
	.endif
	b	HILPS_OWN_VECTORS + 128 * \slot
	.endr

	.global	__wrap_hilps_landing_pad
__wrap_hilps_landing_pad:
	hilps_landings HILPS_EL, probe_vectors

	.bss
	.balign	16
state:
	.space	128
probe_esr:
	.space	8
