/* SPDX-License-Identifier: GPL-2.0-only */
ENTRY(entry)

SECTIONS
{
	. = 0;
	.text : { KEEP(*(.head)) *(.text .text.* .rodata .rodata.*) }
	. = ALIGN(0x1000);
	HIDDEN(table = .);

	.data : { *(.data .data.* .bss .bss.*) }
	.rela.dyn : { *(.rela.*) }
	ASSERT(SIZEOF(.data) == 0, "the stub has no writable data")
	ASSERT(SIZEOF(.rela.dyn) == 0, "the stub needs run-time relocation")

	/DISCARD/ : { *(.comment .note.* .eh_frame .interp) }
}
