/* SPDX-License-Identifier: GPL-2.0-only */
/* Run private code at EL0 from within a call, so that its exceptions never reach Linux. */
#include "../arm64/asm.h"
#include "el1.h"

#define CPACR_FP_ONLY	(3 << 20)
#define INNER_ASID	(HILPS_INNER_ASID << 48)
/* The kernel has the PAC keys and the tags, so neither may have an effect. */
#define SCTLR_PAC	((1 << 13) | (1 << 27) | (3 << 30))
#define SCTLR_TCF0	(3 << 38)

#define FRAME_SYSREGS	128
#define FRAME_SIZE	192

	.arch_extension	fp
	.arch_extension	simd

	.macro	pairs, op, kind, base, offset, a, b, rest:vararg
	\op	\kind\a, \kind\b, [\base, #\offset]
	.ifnb	\rest
	.ifc	\kind, q
	pairs	\op, \kind, \base, (\offset + 32), \rest
	.else
	pairs	\op, \kind, \base, (\offset + 16), \rest
	.endif
	.endif
	.endm

	/* With the context's address, which the vectors find at the top of the stack. */
	.macro	callers_registers, op
	pairs	\op, x, sp, 0, 0, 15, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	.endm

	/* All but x0, x1 and x30. */
	.macro	general_registers, op
	pairs	\op, x, x0, 16, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	pairs	\op, x, x0, 128, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	.endm

	.macro	fp_registers, op
	pairs	\op, q, x0, CONTEXT_V, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	pairs	\op, q, x0, (CONTEXT_V + 256), 16, 17, 18, 19, 20, 21, 22, 23
	pairs	\op, q, x0, (CONTEXT_V + 384), 24, 25, 26, 27, 28, 29, 30, 31
	.endm

	.text
/* bool hw_run(struct context *context, phys_t root, bool flush) */
	symbol	hw_run
	sub	sp, sp, #FRAME_SIZE
	callers_registers stp
	str	x30, [sp, #112]
	mrs	x4, tcr_el1
	mrs	x5, ttbr0_el1
	mrs	x6, sctlr_el1
	mrs	x7, vbar_el1
	mrs	x8, cpacr_el1
	mrs	x9, mdscr_el1
	mrs	x10, sp_el0
	mrs	x11, tpidr_el0
	pairs	stp, x, sp, FRAME_SYSREGS, 4, 5, 6, 7, 8, 9, 10, 11

	/* No breakpoint, watchpoint or step, and no SVE or SME state to keep. */
	msr	mdscr_el1, xzr
	mov	x8, #CPACR_FP_ONLY
	msr	cpacr_el1, x8
	adr	x7, private_vectors
	msr	vbar_el1, x7
	movz	x7, #(SCTLR_PAC & 0xffff)
	movk	x7, #(SCTLR_PAC >> 16), lsl #16
	movk	x7, #(SCTLR_TCF0 >> 32), lsl #32
	bic	x6, x6, x7
	msr	sctlr_el1, x6

	/* Walks are off until the kernel's root has gone. */
	orr	x1, x1, #INNER_ASID
	msr	ttbr0_el1, x1
	isb
	tbz	w2, #0, 1f
	mov	x1, #INNER_ASID
	tlbi	aside1, x1
	dsb	nsh
1:	bic	x4, x4, #TCR_EPD0
	msr	tcr_el1, x4
	isb

	fp_registers ldp
	ldr	x2, [x0, #CONTEXT_FPSR]
	lsr	x3, x2, #32
	mov	w2, w2
	msr	fpsr, x2
	msr	fpcr, x3
	pairs	ldp, x, x0, (CONTEXT_SP - 8), 30, 2, 3, 4
	ldr	x5, [x0, #CONTEXT_PSTATE + 8]
	msr	sp_el0, x2
	msr	elr_el1, x3
	msr	spsr_el1, x4
	msr	tpidr_el0, x5
	general_registers ldp
	ldp	x0, x1, [x0]
	eret
	dsb	nsh
	isb

/* With the context in x0, the result in x1, and the process's two on the stack. */
leave_el0:
	general_registers stp
	ldp	x2, x3, [sp], #16
	stp	x2, x3, [x0]
	ldr	x15, [sp, #8]
	ldr	w2, [x15, #CPU_HAS_SSBS]
	cbz	w2, 1f
	msr	SSBS, xzr

	/* Anyone can adapt a program, so its branch history is as hostile as any. */
1:	ldr	x2, bhb_loop_count
	cbz	x2, 3f
2:	b	. + 4
	subs	x2, x2, #1
	b.ne	2b
	dsb	nsh
3:	hint	#22

	mrs	x2, sp_el0
	mrs	x3, elr_el1
	mrs	x4, spsr_el1
	mrs	x5, tpidr_el0
	mrs	x6, esr_el1
	mrs	x7, far_el1
	pairs	stp, x, x0, (CONTEXT_SP - 8), 30, 2, 3, 4, 5, 6
	mrs	x2, fpsr
	mrs	x3, fpcr
	orr	x2, x2, x3, lsl #32
	stp	x7, x2, [x0, #CONTEXT_ESR + 8]
	fp_registers stp

	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movi	v\n\().2d, #0
	.endr
	.irp	n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	movi	v\n\().2d, #0
	.endr
	.irp	name, fpsr, fpcr, elr_el1, spsr_el1, esr_el1, far_el1
	msr	\name, xzr
	.endr

	pairs	ldp, x, sp, FRAME_SYSREGS, 4, 5, 6, 7, 8, 9, 10, 11
	msr	tcr_el1, x4
	isb
	msr	ttbr0_el1, x5
	msr	sctlr_el1, x6
	msr	vbar_el1, x7
	msr	cpacr_el1, x8
	msr	mdscr_el1, x9
	msr	sp_el0, x10
	msr	tpidr_el0, x11
	isb
	callers_registers ldp
	ldr	x30, [sp, #112]
	add	sp, sp, #FRAME_SIZE
	mov	x0, x1
	ret

/* void hw_flush_private_tlbs(void), twice for the same errata as in hw_flush_tlbs(). */
	symbol	hw_flush_private_tlbs
	mov	x0, #INNER_ASID
	dsb	ishst
	tlbi	aside1is, x0
	dsb	ish
	tlbi	vale1is, xzr
	dsb	ish
	isb
	ret

	/* Only a synchronous exception, an IRQ or an FIQ from 64-bit EL0 can come. */
	.irp	slot, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.if	\slot == 0
	.balign	0x800
private_vectors:
	.endif
	.balign	0x80
	.if	\slot >= 8 && \slot <= 10
	stp	x0, x1, [sp, #-16]!
	ldr	x0, [sp, #16]
	mov	x1, #(\slot == 8) & 1
	b	leave_el0
	.else
	mrs	x0, tcr_el1
	b	hw_stop
	.endif
	.endr
