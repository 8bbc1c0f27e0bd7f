/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A 32-bit program that exits with 0 if its TLS register outlasts system calls,
 * faults taken inside the kernel, and interrupts. The gate's vectors borrow it.
 */
	.equ	ROUNDS, 1000
	.equ	TLS, 0x12345678
	.equ	SIGALRM, 14
	.equ	MADV_DONTNEED, 4

	.macro	syscall, number, a0, a1=0, a2=0
	ldr	r0, =\a0
	ldr	r1, =\a1
	ldr	r2, =\a2
	ldr	r7, =\number
	svc	#0
	cmp	r0, #0
	bne	fail
	.endm

	.macro	check_tls
	mrc	p15, 0, r0, c13, c0, 3
	cmp	r0, r4
	bne	fail
	.endm

	.text
	.global	_start
_start:
	ldr	r4, =TLS
	ldr	r5, =ROUNDS
	syscall	0xf0005, TLS				/* set_tls */
1:	syscall	220, page, 4096, MADV_DONTNEED		/* madvise */
	check_tls
	syscall	122, page				/* uname, which faults */
	check_tls
	subs	r5, r5, #1
	bne	1b

	/* Only an interrupt can end this loop. */
	syscall	67, SIGALRM, action			/* sigaction */
	syscall	104, 0, timer				/* setitimer */
2:	check_tls
	b	2b

on_alarm:
	check_tls
	syscall	1, 0					/* exit */
fail:
	syscall	1, 1

	.data
action:	.word	on_alarm, 0, 0, 0
timer:	.word	0, 0, 0, 50000

	.bss
	.balign	4096
page:	.space	4096
