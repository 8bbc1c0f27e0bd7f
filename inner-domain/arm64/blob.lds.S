/* SPDX-License-Identifier: GPL-2.0-only */
#include <level.h>

ENTRY(boot_entry)

/* Only crypto/ and libsodium have a section for each symbol, and lose those not in use. */
SECTIONS
{
	. = LEVEL_INNER;
	.text : {
		KEEP(*(.head))
		ASSERT(ABSOLUTE(.) <= LEVEL_INNER + 0x1000, "the idmap covers only one page");
		KEEP(*(.text))
		*(.text.*)
	}
	. = ALIGN(0x1000);
	text_end_offset = . - LEVEL_INNER;

	.rodata : {
		*(.rodata .rodata.*)
		. = ALIGN(8);
		__start_watch_apps = .;
		KEEP(*(watch_apps))
		__stop_watch_apps = .;
	}
	. = ALIGN(0x1000);
	rodata_end_offset = . - LEVEL_INNER;

	/* It is stored here, but runs at LEVEL_GATE. */
	gate_offset = rodata_end_offset;
	.gate : { KEEP(*(.gate)) }
	gate_exit_va = ABSOLUTE(gate_exit) - ABSOLUTE(gate) + LEVEL_GATE;

	.data : { KEEP(*(.data)) *(.data.*) }
	.bss : { KEEP(*(.bss)) *(.bss.*) }
	. = ALIGN(0x1000);
	end_offset = . - LEVEL_INNER;

	boot_offset = ABSOLUTE(boot) - LEVEL_INNER;
	boot_entry_offset = ABSOLUTE(boot_entry) - LEVEL_INNER;
	cpu_entry_offset = ABSOLUTE(cpu_entry) - LEVEL_INNER;

	/* Nothing relocates the blob. */
	.got : { *(.got .got.* .plt .iplt .igot.*) }
	.rela : { *(.rela.*) }
	ASSERT(SIZEOF(.got) + SIZEOF(.rela) == 0, "the blob needs run-time relocation")

	/DISCARD/ : { *(.comment .note.* .eh_frame) }
}
