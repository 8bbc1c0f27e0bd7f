/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways into and out of the stub. */
#include <asm/unistd.h>

#include "table.h"

	.section .head, "ax"

	/* Unwinders look at the instruction before a return address, and know the next two. */
	nop
	.org	STUB_SIGRETURN
	mov	x8, #__NR_rt_sigreturn
	svc	#0

	/* x0-x7 become a struct hilps_start_registers. */
	.org	STUB_ENTRY
	.global	entry
entry:
	stp	x0, x1, [sp, #-64]!
	stp	x2, x3, [sp, #16]
	stp	x4, x5, [sp, #32]
	stp	x6, x7, [sp, #48]
	mov	x0, sp
	b	start

	.text

	.global	call_kernel
call_kernel:
	mov	x8, x6
	svc	#0
	ret

	/* x0 would be a function for atexit(). */
	.global	enter
enter:
	mov	sp, x0
	mov	x16, x1
	mov	x0, xzr
	mov	x29, xzr
	mov	x30, xzr
	br	x16

	/*
	 * Stands in for the interpreter's "svc #0", so only x0 may change. The
	 * trampoline keeps x16 and x30, and the stub uses no FP register.
	 */
	.global	hook
hook:
	stp	x0, x1, [sp, #-160]!
	stp	x2, x3, [sp, #16]
	stp	x4, x5, [sp, #32]
	stp	x6, x7, [sp, #48]
	stp	x8, x9, [sp, #64]
	stp	x10, x11, [sp, #80]
	stp	x12, x13, [sp, #96]
	stp	x14, x15, [sp, #112]
	stp	x17, x18, [sp, #128]
	mrs	x16, nzcv
	stp	x16, x30, [sp, #144]

	mov	x0, sp
	bl	serve

	ldp	x16, x30, [sp, #144]
	msr	nzcv, x16
	ldp	x17, x18, [sp, #128]
	ldp	x14, x15, [sp, #112]
	ldp	x12, x13, [sp, #96]
	ldp	x10, x11, [sp, #80]
	ldp	x8, x9, [sp, #64]
	ldp	x6, x7, [sp, #48]
	ldp	x4, x5, [sp, #32]
	ldp	x2, x3, [sp, #16]
	ldr	x1, [sp, #8]
	add	sp, sp, #160
	ret
