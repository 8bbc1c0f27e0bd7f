/* SPDX-License-Identifier: GPL-2.0-only */
#include <hilps/boot.h>

ENTRY(boot_entry)

/* Only crypto/ and libsodium have a section for each symbol, and lose those not in use. */
SECTIONS
{
	. = HILPS_INNER_BASE;
	.text : {
		KEEP(*(.head))
		ASSERT(ABSOLUTE(.) <= HILPS_INNER_BASE + 0x1000, "the idmap covers only one page");
		KEEP(*(.text))
		*(.text.*)
	}
	. = ALIGN(0x1000);
	text_end_offset = . - HILPS_INNER_BASE;

	.rodata : {
		*(.rodata .rodata.*)
		. = ALIGN(8);
		__start_watch_apps = .;
		KEEP(*(watch_apps))
		__stop_watch_apps = .;
	}
	. = ALIGN(0x1000);
	rodata_end_offset = . - HILPS_INNER_BASE;

	/* It is stored here, but runs at HILPS_GATE. */
	gate_offset = rodata_end_offset;
	.gate : { KEEP(*(.gate)) }
	gate_exit_va = ABSOLUTE(gate_exit) - ABSOLUTE(gate) + HILPS_GATE;

	.data : { KEEP(*(.data)) *(.data.*) }
	.bss : { KEEP(*(.bss)) *(.bss.*) }
	. = ALIGN(0x1000);
	end_offset = . - HILPS_INNER_BASE;

	boot_offset = ABSOLUTE(boot) - HILPS_INNER_BASE;
	boot_entry_offset = ABSOLUTE(boot_entry) - HILPS_INNER_BASE;
	cpu_entry_offset = ABSOLUTE(cpu_entry) - HILPS_INNER_BASE;

	/* Nothing relocates the blob. */
	.got : { *(.got .got.* .plt .iplt .igot.*) }
	.rela : { *(.rela.*) }
	ASSERT(SIZEOF(.got) + SIZEOF(.rela) == 0, "the blob needs run-time relocation")

	/DISCARD/ : { *(.comment .note.* .eh_frame) }
}
