/* SPDX-License-Identifier: GPL-2.0-only */
/* How to link a sealed module. The two numbers are those of <hilps/scc.h>. */
ENTRY(scc_start)

PHDRS {
	text PT_LOAD FLAGS(5);
	rodata PT_LOAD FLAGS(4);
	entries 0x68696c70 FLAGS(4);
	data PT_LOAD FLAGS(6);
}

SECTIONS {
	. = 0x10000000;
	.text : { *(.text .text.*) } :text

	. = ALIGN(4096);
	.entries : { KEEP(*(.scc.entries)) } :rodata :entries
	.rodata : { *(.rodata .rodata.* .data.rel.ro .data.rel.ro.* .got .got.plt) } :rodata
	.unsupported : { KEEP(*(.preinit_array .init_array* .ctors* .rela.iplt)) *(.tdata* .tbss*) }

	. = ALIGN(4096);
	.data : { *(.data .data.*) } :data
	.bss : { *(.bss .bss.* COMMON) }

	/DISCARD/ : { *(.eh_frame .note .note.* .comment) }
}

ASSERT(!SIZEOF(.unsupported), "an SCC can have no constructors and no thread-local variables")
