/* SPDX-License-Identifier: GPL-2.0-only */
ENTRY(start)

SECTIONS
{
	. = base;
	text_start = .;
	.text : { *(.head) *(.text .text.*) }
	. = ALIGN(0x1000);
	rodata_start = .;
	.rodata : { *(.rodata .rodata.*) }
	. = ALIGN(0x1000);
	rodata_end = .;
	.data : { *(.data .data.*) }
	. = ALIGN(16);
	bss_start = .;
	.bss : { *(.bss .bss.*) }
	. = ALIGN(0x1000);
	image_end = .;

	/DISCARD/ : { *(.comment .note.* .eh_frame) }
}
