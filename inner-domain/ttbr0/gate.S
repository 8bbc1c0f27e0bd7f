/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The gate and the vectors, on the plan of el1/gate.S. They differ in that the
 * two TCR values are constants, and in that there is no ASID to keep the inner
 * domain's TLB entries apart.
 */
#include <hilps/landings.h>

#include "../arm64/asm.h"

	.macro	switch_tcr, value
	msr	OWN(tcr), x10
	isb
	msr	daifset, #0xf
	mov_va	x11, \value
	cmp	x10, x11
	b.ne	stop
	.endm

	.section .gate, "ax"
	symbol	gate
	mrs	x9, daif
	msr	daifset, #0xf
	mov_va	x10, INNER_TCR
	switch_tcr INNER_TCR
	mov	x10, #LEVEL_INNER
	br	x10

	/* The inner domain comes here with the outer TCR in x10. */
	symbol	gate_exit
	switch_tcr OUTER_TCR
	tlbi	LEVEL_TLBI_LOCAL
	dsb	nsh
	isb
	msr	daif, x9
	ret

stop:
	mrs	x0, OWN(tcr)
	mov	x8, #__HILPS_CALL_STOP
	b	gate

	.org	HILPS_TTBR0_LANDINGS
landings:
	.quad	0

	/* Each step can be undone, so only one value ends as 0. */
	.macro	check_tcr
	mrs	x30, OWN(tcr)
	sub	x30, x30, #OUTER_TCR & 0xfff
	sub	x30, x30, #OUTER_TCR & 0xfff000
	ror	x30, x30, #24
	sub	x30, x30, #OUTER_TCR >> 24
	cbnz	x30, stop
	.endm

	/* Only the outer domain enters a lower level, so from there the TCR is the outer one. */
	.irp	slot, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.org	HILPS_TTBR0_VECTORS - LEVEL_GATE + 128 * \slot
	hilps_scratch hilps_stash, LEVEL_EL, \slot
	.if	\slot < 8
	check_tcr
	.endif
	ldr	x30, landings
	add	x30, x30, #8 * \slot
	ret
	.endr
	.org	0x1000
