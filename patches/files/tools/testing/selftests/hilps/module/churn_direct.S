/* SPDX-License-Identifier: GPL-2.0-only */
#include <linux/linkage.h>

#include <asm/assembler.h>

/* For an ftrace direct call: x30 leads into the function, and x9 to its caller. */
SYM_FUNC_START(churn_trampoline)
	adr_l	x10, churn_direct_hits
	ldr	x11, [x10]
	add	x11, x11, #1
	str	x11, [x10]
	mov	x10, x30
	mov	x30, x9
	ret	x10
SYM_FUNC_END(churn_trampoline)
