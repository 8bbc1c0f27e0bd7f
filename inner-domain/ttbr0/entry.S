/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways into the inner domain: from the gate, the loader and whatever starts a core. */
#include "../arm64/asm.h"

#define TCR2_EL2	s3_4_c2_c0_3

/* What lies on the stack through a call, above a struct hilps_reply. */
#define FRAME_SP	32
#define FRAME_DAIF	48
#define FRAME_RETURN	56
#define FRAME_SPSEL	64
#define FRAME_SIZE	80

	/* Find this core's struct ttbr0_cpu from MPIDR, for x15. Corrupts x10-x12. */
	.macro	find_cpu
	mrs	x10, mpidr_el1
	orr	x10, x10, #CPU_KEY_BITS
	adr	x11, cpu_keys
	mov_va	x15, HILPS_TTBR0_CPU_AREA(-1) + CPU_OFFSET
1:	ldr	x12, [x11], #8
	cbz	x12, park
	add	x15, x15, #2 * HILPS_CPU_SIZE
	cmp	x12, x10
	b.ne	1b
	.endm

	/* Move to the stack of the CPU in x15, and save what the outer domain gets back. */
	.macro	enter
	mrs	x17, id_aa64pfr1_el1
	ands	x17, x17, #0xf0
	b.eq	1f
	mrs	x17, SSBS
	msr	SSBS, xzr
1:	mrs	x14, spsel
	msr	spsel, #1
	mov	x16, sp
	sub	sp, x15, #FRAME_SIZE
	stp	x16, x17, [sp, #FRAME_SP]
	stp	x9, x30, [sp, #FRAME_DAIF]
	str	x14, [sp, #FRAME_SPSEL]
	.endm

	.section .head, "ax"
/* From the gate, at LEVEL_INNER. Of the outer domain's registers, nothing is trusted. */
	symbol	call_entry
	find_cpu
	enter
	mov	x3, x8
	mov	x4, sp
	bl	ttbr0_call
	ldp	x0, x1, [sp]
	ldp	x2, x3, [sp, #16]

leave:
	ldp	x16, x17, [sp, #FRAME_SP]
	ldp	x9, x30, [sp, #FRAME_DAIF]
	ldr	x14, [sp, #FRAME_SPSEL]
	mov	sp, x16
	msr	spsel, x14
	cbz	x17, 1f
	msr	SSBS, x17
1:	.irp	n, 4, 5, 6, 7, 8, 12, 13, 14, 15
	mov	x\n, xzr
	.endr
	mov_va	x10, OUTER_TCR
	mov_va	x11, gate_exit_va
	br	x11

	header

/*
 * The loader calls this with the MMU off. It returns like a call, with the MMU
 * on, and so the outer domain must map itself flat.
 */
	symbol	boot_entry
	mrs	x9, daif
	mov	x8, #-1
	b	1f

/*
 * Every other start or resume comes here, MMU off. At EL2, x0 has the enum
 * hilps_start that was given to the firmware. Nothing gives the others one.
 */
	symbol	cpu_entry
	mov	x9, #DAIF_ALL
	.if	LEVEL_EL == 2
	and	x8, x0, #1
	.else
	mov	x8, xzr
	.endif

1:	msr	daifset, #0xf
	adr_l	x0, boot
	ldr	x2, [x0, #BOOT_IDMAP_ROOT]
	ldr	x3, [x0, #BOOT_ROOT]
	ldr	x5, [x0, #BOOT_MAIR]

	/* E2H and TCR2 would redefine TCR and the tables. At secure EL1, SCR keeps TCR2 off. */
	.if	LEVEL_EL == 2
	msr	hcr_el2, xzr
	mrs	x7, ID_AA64MMFR3
	tst	x7, #0xf
	b.eq	2f
	msr	TCR2_EL2, xzr
2:	isb
	.endif

	mov_va	x4, INNER_TCR
	mov_va	x6, LEVEL_SCTLR | SCTLR_ON
	msr	OWN(mair), x5
	msr	OWN(ttbr0), x2
	msr	OWN(tcr), x4
	isb
	tlbi	LEVEL_TLBI_LOCAL
	dsb	nsh
	isb
	msr	OWN(sctlr), x6
	isb
	ic	iallu
	dsb	nsh
	isb
	mov_va	x7, idmap_done
	br	x7

	/* Both roots lead to this code by the same tables. */
idmap_done:
	msr	OWN(ttbr0), x3
	mov_va	x7, HILPS_TTBR0_VECTORS
	msr	OWN(vbar), x7
	isb
	tlbi	LEVEL_TLBI_LOCAL
	dsb	nsh
	isb
	tbz	x8, #63, 2f

	mov_va	x15, HILPS_TTBR0_CPU_AREA(0) + CPU_OFFSET
	enter
	bl	ttbr0_boot
	b	3f

2:	find_cpu
	enter
	mov	x0, x8
	bl	ttbr0_cpu_started
	str	x0, [sp, #FRAME_RETURN]

3:	.irp	n, 0, 1, 2, 3
	mov	x\n, xzr
	.endr
	b	leave

/* A core that the loader never heard of. */
park:
	wfi
	b	park
