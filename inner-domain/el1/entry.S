/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways into the inner domain: from the gate, the loader and the firmware. */
#include "../arm64/asm.h"
#include "el1.h"

#define TCR2_EL1	s3_0_c2_c0_3
#define CPU_HASH	(HILPS_HEADER - 16)

	/*
	 * Find this core's struct el1_cpu from MPIDR, which the kernel cannot
	 * change. Takes HILPS_INNER_BASE in x10, and corrupts x10-x14.
	 */
	.macro	find_cpu
	ldp	x11, x12, [x10, #CPU_HASH]
	mrs	x10, mpidr_el1
	orr	x10, x10, #CPU_KEY_BITS
	mul	w11, w10, w11
	lsr	w11, w11, #CPU_HASH_SHIFT
	add	x12, x12, x11, lsl #4
1:	ldp	x14, x15, [x12], #16
	cmp	x14, x10
	b.ne	9f
	.subsection 1
9:	cbnz	x14, 1b
	b	park
	.subsection 0
	.endm

	/*
	 * Move to the stack of the CPU in x15, and save what the kernel gets
	 * back. PAN and UAO stay as the kernel left them: they only bear on
	 * memory that EL0 can reach, and on unprivileged loads and stores, and
	 * the inner domain has neither.
	 */
	.macro	enter
	ldr	w17, [x15, #CPU_HAS_SSBS]
	cbz	w17, 1f
	mrs	x17, SSBS
	msr	SSBS, xzr
1:	msr	spsel, #1
	mov	x16, sp
	mov	sp, x15
	stp	x9, x30, [sp, #-16]
	stp	x16, x17, [sp, #-32]!
	.endm

	.section .head, "ax"
/* From the gate, at HILPS_INNER_BASE. Of the kernel's registers, nothing is trusted. */
	symbol	call_entry
	find_cpu
	enter
	mov	x3, x8
	bl	domain_call
	mov	x1, x0
	ldp	x0, x2, [x15, #CPU_STATUS]
	cbnz	x0, broke_a_rule
	ldp	x3, x4, [x15, #CPU_ZEROES]

	/* x16 and x17 hold the kernel's own, and the gate overwrites x11. */
leave:
	ldp	x9, x30, [sp, #16]
	ldp	x16, x17, [sp]
	mov	sp, x16
	ldp	x10, x11, [x15, #CPU_OUTER_TCR]
	ldp	x5, x6, [x15, #CPU_ZEROES]
	ldp	x7, x8, [x15, #CPU_ZEROES]
	ldp	x12, x13, [x15, #CPU_ZEROES]
	ldp	x14, x15, [x15, #CPU_ZEROES]
	cbz	x17, 1f
	msr	SSBS, x17
1:	br	x11

broke_a_rule:
	sub	sp, sp, #32
	mov	x0, sp
	bl	domain_reply
	ldp	x0, x1, [sp], #16
	ldp	x2, x3, [sp], #16
	mov	x4, xzr
	b	leave

	.org	CPU_HASH
	.quad	CPU_HASH_FACTOR, cpu_slots

	header

/*
 * The loader calls this through the idmap, with DAIF masked. It returns like a
 * call, on the private root and the outer TCR.
 */
	symbol	boot_entry
	mov	x8, #-1
	b	1f

/* Every other start or resume comes here, MMU off, with an enum hilps_start in x0. */
	symbol	cpu_entry
	msr	daifset, #0xf
	and	x8, x0, #1

	/* No TTBR1 walk may succeed while the root and its shape disagree. */
1:	adr_l	x0, boot
	ldr	x1, [x0, #BOOT_EMPTY_ROOT]
	ldr	x2, [x0, #BOOT_IDMAP_ROOT]
	ldr	x3, [x0, #BOOT_ROOT]
	ldr	x4, [x0, #BOOT_TCR]
	ldr	x5, [x0, #BOOT_MAIR]
	ldr	x6, [x0, #BOOT_SCTLR]
	msr	ttbr1_el1, x1
	isb

	/* Permission indirection and overlays would redefine the descriptors. */
	mrs	x7, ID_AA64MMFR3
	tst	x7, #0xf
	b.eq	2f
	msr	TCR2_EL1, xzr

	/* The inner TCR, but with 48 bits of TTBR0 for the idmap. */
2:	movz	x7, #(TCR_INNER_FLIP & 0xffff)
	movk	x7, #(TCR_INNER_FLIP >> 16), lsl #16
	eor	x4, x4, x7
	bic	x7, x4, #TCR_EPD0
	bic	x7, x7, #TCR_T0SZ_MASK
	orr	x7, x7, #(64 - 48)
	orr	x2, x2, #(HILPS_INNER_ASID << 48)
	msr	mair_el1, x5
	msr	ttbr0_el1, x2
	msr	tcr_el1, x7
	isb
	tlbi	vmalle1
	dsb	nsh
	msr	ttbr1_el1, x3
	isb
	msr	sctlr_el1, x6
	isb
	ic	iallu
	dsb	nsh
	isb
	mov_va	x7, idmap_done
	br	x7

	.text
idmap_done:
	orr	x1, x1, #(HILPS_INNER_ASID << 48)
	msr	ttbr0_el1, x1
	isb
	msr	tcr_el1, x4
	mov_va	x7, HILPS_VECTORS(HILPS_VECTORS_PLAIN)
	msr	vbar_el1, x7
	isb
	tlbi	vmalle1
	dsb	nsh
	isb
	mov	x9, #DAIF_ALL
	tbz	x8, #63, 2f

	mov_va	x15, HILPS_CPU_AREA(0) + CPU_OFFSET
	enter
	bl	el1_boot
	b	3f

2:	mov	x10, #HILPS_INNER_BASE
	find_cpu
	enter
	mov	x0, x8
	bl	el1_cpu_started
	str	x0, [sp, #24]

3:	.irp	n, 0, 1, 2, 3, 4
	mov	x\n, xzr
	.endr
	b	leave

/* A core that the loader never heard of. */
park:
	wfi
	b	park

	.section .rodata
	.balign	8
	symbol	gate_exit_address
	.quad	gate_exit_va
