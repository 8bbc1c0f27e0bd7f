/* SPDX-License-Identifier: GPL-2.0-only */
/* Start Linux with a device tree that QEMU cannot touch: it replaces the PSCI node of any other. */

#define QEMU_KERNEL	0x40200000

	.text
	.global	_start
_start:
	adr	x0, tree
	mov	x4, #QEMU_KERNEL
	br	x4

	.balign	8
tree:
	.incbin	TREE
