/* SPDX-License-Identifier: GPL-2.0-only */
/* Assembler macros for both halves of a vector, at the levels of ttbr0.h. */
#ifndef HILPS_LANDINGS_H
#define HILPS_LANDINGS_H

	/*
	 * A vector needs x30, which waits in a system register. EL3 has none to
	 * spare: FAR serves there, except when EL3 itself has faulted.
	 */
	.macro	hilps_scratch, op, el, slot
	.if	\el == 2
	\op	tpidr_el2
	.elseif	\el == 3 && \slot != 0 && \slot != 4
	\op	far_el3
	.else
	\op	tpidrro_el0
	.endif
	.endm

	.macro	hilps_stash, reg
	msr	\reg, x30
	.endm

	.macro	hilps_unstash, reg
	mrs	x30, \reg
	.endm

	/* For the outer domain: the way from the inner domain's vectors to its own. */
	.macro	hilps_landings, el, vectors
	.irp	slot, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	hilps_scratch hilps_unstash, \el, \slot
	b	\vectors + 128 * \slot
	.endr
	.endm

#endif /* HILPS_LANDINGS_H */
