/* SPDX-License-Identifier: GPL-2.0-only */
/* Assembly helpers. */
#ifndef ARM64_ASM_H
#define ARM64_ASM_H

#include <level.h>

#include "offsets.h"

#define SSBS		s3_3_c4_c2_6
#define ID_AA64MMFR3	s3_0_c0_c7_3
#define DAIF_ALL	0x3c0

	.macro	symbol, name
	.global	\name
\name:
	.endm

	/* Load a constant or a link-time address in the top or the bottom 48 bits of space. */
	.macro	mov_va, reg, va
	movz	\reg, #:abs_g2_s:\va
	movk	\reg, #:abs_g1_nc:\va
	movk	\reg, #:abs_g0_nc:\va
	.endm

	.macro	adr_l, reg, name
	adrp	\reg, \name
	add	\reg, \reg, #:lo12:\name
	.endm

	/* struct hilps_header */
	.macro	header
	.org	HILPS_HEADER
	.word	text_end_offset, rodata_end_offset, end_offset, gate_offset, boot_offset
	.word	boot_entry_offset, cpu_entry_offset
	.endm

#endif /* ARM64_ASM_H */
