/* SPDX-License-Identifier: GPL-2.0-only */
/* Kept as data, since no kernel text may write the TCR. */
#include <linux/linkage.h>

	.macro	set_tcr, reg
	msr	tcr_el1, \reg
	isb
	tlbi	vmalle1
	dsb	nsh
	isb
	.endm

/*
 * u64 probe(u64 tcr, u64 va)
 *
 * Return PAR_EL1 for @va under @tcr. Run it through TTBR0, with DAIF masked.
 */
	.section .rodata, "a"
	.balign	4
SYM_DATA_START(gate_probe)
	mrs	x2, tcr_el1
	set_tcr	x0
	at	s1e1r, x1
	isb
	mrs	x0, par_el1
	set_tcr	x2
	ret
SYM_DATA_END_LABEL(gate_probe, SYM_L_GLOBAL, gate_probe_end)
