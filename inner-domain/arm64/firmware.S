/* SPDX-License-Identifier: GPL-2.0-only */
/* The only SMC and HVC at this level. */
#include "asm.h"

	.macro	transfer, op
	\op	x0, x1, [x19]
	\op	x2, x3, [x19, #16]
	\op	x4, x5, [x19, #32]
	\op	x6, x7, [x19, #48]
	\op	x8, x9, [x19, #64]
	\op	x10, x11, [x19, #80]
	\op	x12, x13, [x19, #96]
	\op	x14, x15, [x19, #112]
	\op	x16, x17, [x19, #128]
	.endm

	.text
/* void hw_call_firmware(unsigned int conduit, u64 *regs) */
	symbol	hw_call_firmware
	stp	x15, x19, [sp, #-16]!
	mov	x19, x1
	cmp	w0, #HILPS_CONDUIT_HVC
	transfer ldp
	b.eq	1f
	smc	#0
	b	2f
1:	hvc	#0
2:	transfer stp
	ldp	x15, x19, [sp], #16
	ret
