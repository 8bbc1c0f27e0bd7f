/* SPDX-License-Identifier: GPL-2.0-only */
#include <linux/linkage.h>

#include <asm/assembler.h>
#include <asm/hilps_call.h>

#define SNAPSHOT_SIZE	(8 * 32)

	/* A struct snapshot, at an offset from SP. */
	.macro	snapshot, offset
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, \
		   20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	str	x\n, [sp, #\offset + 8 * \n]
	.endr
	mov	x0, sp
	mrs	x1, daif
	str	x0, [sp, #\offset + 8 * 30]
	str	x1, [sp, #\offset + 8 * 31]
	.endm

/*
 * void snapshot_call(u64 nr, struct snapshot before_and_after[2])
 *
 * Make a call with a mark in each register. x18 and x29 keep their own values,
 * which an interrupt may need.
 */
SYM_FUNC_START(snapshot_call)
	stp	x29, x30, [sp, #-112]!
	mov	x29, sp
	.irp	n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
	str	x\n, [x29, #8 * (\n - 17)]
	.endr
	str	x1, [x29, #96]
	sub	sp, sp, #2 * SNAPSHOT_SIZE

	mov	x8, x0
	.irp	n, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 17, 19, 20, 21, 22, 23, 24, \
		   25, 26, 27, 28
	mov	x\n, #~\n
	.endr
	mov_q	x3, HILPS_GATE
	snapshot 0
	mov	x0, #0
	mov	x1, #0
	blr	x3
	snapshot SNAPSHOT_SIZE

	ldr	x0, [x29, #96]
	mov	x1, sp
	mov	x2, #2 * SNAPSHOT_SIZE
	bl	memcpy

	mov	sp, x29
	.irp	n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
	ldr	x\n, [x29, #8 * (\n - 17)]
	.endr
	ldp	x29, x30, [sp], #112
	ret
SYM_FUNC_END(snapshot_call)
