/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a core runs first, with its MMU off. The loader copies this page into
 * inner memory; it is built here because setting EL2 up takes the kernel's own
 * macros. It ends at the blob's cpu_entry, at the level that the kernel runs at.
 */
#include <linux/init.h>
#include <linux/linkage.h>

#include <asm/assembler.h>
#include <asm/hilps_compat.h>
#include <asm/kvm_arm.h>
#include <asm/ptrace.h>
#include <asm/sysreg.h>

/* These give the profiling and trace buffers to EL1. */
#define MDCR_E2PB	(3 << 12)
#define MDCR_E2TB	(3 << 24)

	__INITRODATA
	.balign	PAGE_SIZE

/* In place of the hyp stub, which hands EL2 to anyone who traps. */
SYM_INNER_LABEL(hilps_el2_page, SYM_L_GLOBAL)
.Lparking_vectors:
	.rept	16
	.balign	128
0:	wfi
	b	0b
	.endr

SYM_INNER_LABEL(hilps_el2_entry, SYM_L_GLOBAL)
	msr	daifset, #0xf
	mov	x19, x0
	ldr	x20, .Lcpu_entry
	mrs	x0, CurrentEL
	cmp	x0, #CurrentEL_EL2
	b.ne	.Lenter

	init_el2_hcr HCR_HOST_NVHE_FLAGS
	init_el2_state
	adr	x0, .Lparking_vectors
	msr	vbar_el2, x0
	isb
	finalise_el2_state

	ldr	x0, .Lvhe
	cbnz	x0, .Lstay_at_el2

	mov_q	x1, INIT_SCTLR_EL1_MMU_OFF
	__check_hvhe 1f, x0
	msr_s	SYS_SCTLR_EL12, x1
	b	2f
1:	msr	sctlr_el1, x1
2:	mov	x0, #INIT_PSTATE_EL1
	msr	spsr_el2, x0
	msr	elr_el2, x20
	mov	x0, x19
	isb
	eret

.Lstay_at_el2:
	mov_q	x0, HCR_HOST_VHE_FLAGS
	msr	hcr_el2, x0
	isb
	mrs	x0, mdcr_el2
	bic	x0, x0, #MDCR_E2PB
	bic	x0, x0, #MDCR_E2TB
	msr	mdcr_el2, x0

.Lenter:
	mov_q	x0, INIT_SCTLR_EL1_MMU_OFF
	pre_disable_mmu_workaround
	msr	sctlr_el1, x0
	isb
	mov	x0, x19
	br	x20

	/*
	 * struct hilps_el2_data. finalise_el2_state reads the feature overrides
	 * by name, and must find these copies and not the kernel's.
	 */
	.balign	8
SYM_INNER_LABEL(hilps_el2_data, SYM_L_GLOBAL)
.Lcpu_entry:		.quad	0
.Lvhe:			.quad	0
id_aa64pfr0_override:	.quad	0, 0
id_aa64pfr1_override:	.quad	0, 0
id_aa64smfr0_override:	.quad	0, 0

	.org	hilps_el2_page + PAGE_SIZE
