/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The gate and the vectors: the only code that is mapped in both domains.
 *
 * The kernel may jump to any instruction here, with any registers, and with
 * interrupts or single-step on. So each TCR write is followed, in a straight
 * line and with no memory access, by a check of all 64 bits. An exception that
 * breaks the line meets the same check in the vectors. A TCR so wrong that
 * neither can be fetched faults for ever: see docs/architecture.md.
 */
#include "../arm64/asm.h"
#include "el1.h"

	/* Have gate.c fill in the instructions that follow. */
	.macro	site, kind, index = 0
.Lsite\@:
	.pushsection .rodata.sites, "a"
	.hword	.Lsite\@ - gate
	.byte	\kind, \index
	.popsection
	.endm

	.macro	mov_site, reg, kind, index = 0
	site	\kind, \index
	movz	\reg, #0
	movk	\reg, #0, lsl #16
	movk	\reg, #0, lsl #32
	movk	\reg, #0, lsl #48
	.endm

	/*
	 * x10 still holds what was written, unless an exception came between. Then
	 * the vectors have seen the outer TCR, under which the rest is harmless.
	 */
	.macro	switch_tcr, kind
	msr	tcr_el1, x10
	isb
	msr	daifset, #0xf
	mov_site x11, \kind
	cmp	x10, x11
	b.ne	stop
	.endm

	.section .rodata.sites, "a"
	.balign	2
	symbol	gate_sites

	.section .gate, "ax"
	symbol	gate
	mrs	x9, daif
	msr	daifset, #0xf
	mov_site x10, SITE_INNER_TCR
	switch_tcr SITE_INNER_TCR
	mov	x10, #HILPS_INNER_BASE		// call_entry
	br	x10

	/* The inner domain comes here with the outer TCR in x10. */
	symbol	gate_exit
	switch_tcr SITE_OUTER_TCR
	site	SITE_SKIP_FLUSH
	msr	daif, x9
	ret
	tlbi	vmalle1
	dsb	nsh
	isb
	msr	daif, x9
	ret

	/* Only the inner domain can say what happened, and it will not return. */
stop:
	mrs	x0, tcr_el1
	mov	x8, #__HILPS_CALL_STOP
	b	gate

	/*
	 * From EL1. There is no spare register, so x30 waits in TPIDRRO_EL0 for
	 * the handler to take back, and the comparison goes 24 bits at a time.
	 * Each step can be undone, so only one value ends as 0.
	 */
	.macro	current_vector, index
	msr	tpidrro_el0, x30
	mrs	x30, tcr_el1
	site	SITE_OUTER_CHECK
	.rept	2
	sub	x30, x30, #0
	sub	x30, x30, #0, lsl #12
	ror	x30, x30, #24
	.endr
	sub	x30, x30, #0
	sub	x30, x30, #0, lsl #12
	cbnz	x30, stop
	mov_site x30, SITE_HANDLER, \index
	br	x30
	.endm

	/*
	 * From EL0, which only the kernel enters, so the TCR is the outer one.
	 * AArch32 has no x30 to save. The branch history must be cleared before
	 * the first indirect branch.
	 */
	.macro	lower_vector, index, table, slot
	.if	\slot < 12
	msr	tpidrro_el0, x30
	.endif

	.if	\table == HILPS_VECTORS_LOOP
	site	SITE_BHB_LOOPS
	movz	x30, #0
1:	b	. + 4
	subs	x30, x30, #1
	b.ne	1b
	dsb	nsh
	isb
	.elseif	\table == HILPS_VECTORS_CLEARBHB
	hint	#22
	isb
	.elseif	\table == HILPS_VECTORS_FIRMWARE
	/* The handler calls the firmware. Until then, predict a dead end. */
	bl	1f
	b	.
1:
	.endif

	site	SITE_SHORT_HANDLER, \index
	movn	x30, #0
	movk	x30, #0, lsl #16
	movk	x30, #0, lsl #32
	ret
	.endm

	.macro	vectors, table
	.irp	slot, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.org	HILPS_VECTORS(\table) - HILPS_GATE + 128 * \slot
	.if	\slot < 8
	current_vector (16 * \table + \slot)
	.else
	lower_vector (16 * \table + \slot), \table, \slot
	.endif
	.endr
	.endm

	vectors	HILPS_VECTORS_PLAIN
	vectors	HILPS_VECTORS_LOOP
	vectors	HILPS_VECTORS_FIRMWARE
	vectors	HILPS_VECTORS_CLEARBHB
	.org	HILPS_GATE_SIZE

	.section .rodata.sites, "a"
	symbol	gate_sites_end
