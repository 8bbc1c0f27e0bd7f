/* SPDX-License-Identifier: GPL-2.0-only */
/* The scanner's first inputs: this as a module, and linked as a tiny vmlinux. */
	.text
_stext:
	smc	#0
	msr	ttbr1_el1, x0
__hyp_idmap_text_start:
	hvc	#0
__hyp_text_end:
	dc	isw, x0
	mrs	x0, s3_0_c15_c0_0
	msr	tpidr_el1, x0
_etext:

	.section .init.text, "ax"
__inittext_begin:
	hlt	#0
__boot_text_start:
	msr	sctlr_el1, x0
__inittext_end:

	.section .rodata
	smc	#0
