/* SPDX-License-Identifier: GPL-2.0-only */
/* Assembly helpers. */
#ifndef EL1_ASM_H
#define EL1_ASM_H

#include "el1.h"

	.macro	symbol, name
	.global	\name
\name:
	.endm

	/* Load a constant or a link-time address in the top 48 bits of space. */
	.macro	mov_va, reg, va
	movz	\reg, #:abs_g2_s:\va
	movk	\reg, #:abs_g1_nc:\va
	movk	\reg, #:abs_g0_nc:\va
	.endm

	.macro	adr_l, reg, name
	adrp	\reg, \name
	add	\reg, \reg, #:lo12:\name
	.endm

#endif /* EL1_ASM_H */
