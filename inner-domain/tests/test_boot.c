// SPDX-License-Identifier: GPL-2.0-only
/* Tables that lock-down must not adopt. */
#include "test.h"

BAD_BOOT(boot_maps_inner, HIDDEN, UNLESS_OFF)
{
	must(SET(VMALLOC_TABLE, page(RECORDS, KERNEL_RO)));
}

BAD_BOOT(boot_maps_gate, GATE, UNLESS_OFF)
{
	must(SET(VMALLOC_TABLE, page(GATE_START, KERNEL_EXEC)));
}

/* A walk that went on into the frame would object to its contents, by another rule. */
BAD_BOOT(boot_table_is_inner, HIDDEN, UNLESS_OFF)
{
	const u64 secret = link_to(UART);

	ram_write(INNER_START, &secret, sizeof(secret));
	must(SET(SPARE(KERNEL_ROOT), link_to(INNER_START)));
}

BAD_BOOT(boot_table_is_device, TABLES, UNLESS_OFF)
{
	must(SET(SPARE(KERNEL_ROOT), link_to(UART)));
}

BAD_BOOT(boot_table_is_a_user_root, TABLES, UNLESS_OFF)
{
	must(SET(SPARE(KERNEL_ROOT), link_to(EARLY_ROOT)));
}

/* Likewise: read at level 2, the page would pass for a table in the inner domain. */
BAD_BOOT(boot_table_at_two_levels, TABLES, UNLESS_OFF)
{
	must(SET(VMALLOC_TABLE, page(RECORDS, KERNEL_RO)));
	must(SET(SPARE(KERNEL_ROOT), link_to(VMALLOC_TABLE)));
}

BAD_BOOT(boot_table_loop, TABLES, UNLESS_OFF)
{
	must(SET(SPARE(KERNEL_ROOT), link_to(KERNEL_ROOT)));
}

BAD_BOOT(boot_table_is_argument_page, TABLES, UNLESS_OFF)
{
	must(SET(SPARE(KERNEL_ROOT), link_to(ARG_PAGES + FRAME)));
}

BAD_BOOT(boot_table_has_second_alias, TABLES, UNLESS_OFF)
{
	must(SET(VMALLOC_TABLE, page(KERNEL_ROOT, KERNEL_RW)));
}

BAD_BOOT(boot_text_has_second_alias, TEXT, IF_ENFORCING)
{
	must(SET(VMALLOC_TABLE, page(TEXT_RUN, KERNEL_RW)));
}

BAD_BOOT(boot_writable_text, TEXT, IF_ENFORCING)
{
	must(SET(VMALLOC_TABLE, page(POOL(0), KERNEL_EXEC | D_DBM)));
}

BAD_BOOT(boot_maps_mirror, FRAMES, IF_ENFORCING)
{
	must(SET(VMALLOC_TABLE, page(POOL(0) + MIRROR, KERNEL_RO)));
}
