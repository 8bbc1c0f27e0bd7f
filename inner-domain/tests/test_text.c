// SPDX-License-Identifier: GPL-2.0-only
/* The rules "text" and "stale". */
#include "test.h"

FORBIDDEN(text_writable_and_executable, TEXT, IF_ENFORCING)
{
	return SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC | D_DBM));
}

/* The refusal must come before the frame is taken back as data. */
FORBIDDEN(text_revived_writable, TEXT, IF_ENFORCING)
{
	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC)));
	must(SET(A_KERNEL_L3, 0));
	return SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC | D_DBM));
}

FORBIDDEN(text_writable_executable_block, TEXT, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, block(HIGH_RAM, KERNEL_EXEC | D_DBM));
}

FORBIDDEN(text_map_writable, TEXT, IF_ENFORCING)
{
	return SET(A_KERNEL_L3, page(TEXT_PAGES, KERNEL_DIRTY));
}

FORBIDDEN(text_map_by_dbm, TEXT, IF_ENFORCING)
{
	return SET(A_USER_L3, page(TEXT_BLOCK + MB(1), USER_RW));
}

FORBIDDEN(text_map_by_hint, TEXT, IF_ENFORCING)
{
	must(SET(SPARE(A_KERNEL_L3), page(FAR_POOL(0), KERNEL_EXEC)));
	return SET(A_KERNEL_L3, page(FAR_POOL(1), KERNEL_RW | D_CONTIGUOUS));
}

FORBIDDEN(text_map_by_block, TEXT, IF_ENFORCING)
{
	return SET(A_KERNEL_L2, block(TEXT_BLOCK, KERNEL_RW));
}

FORBIDDEN(text_restore_linear_alias, TEXT, IF_ENFORCING)
{
	return SET(linear_entry(TEXT_RUN), page(TEXT_RUN, KERNEL_RW));
}

FORBIDDEN(text_with_user_writer, TEXT, IF_ENFORCING)
{
	must(SET(A_USER_L3, page(POOL(0), USER_RW)));
	return SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC));
}

FORBIDDEN(text_from_argument_page, TEXT, IF_ENFORCING)
{
	return SET(A_KERNEL_L3, page(ARG_PAGES, KERNEL_EXEC));
}

FORBIDDEN(text_new_block, TEXT, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, block(HIGH_RAM, KERNEL_EXEC));
}

FORBIDDEN(text_patch_data, TEXT, IF_ENFORCING)
{
	return CALL(PATCH_TEXT, IMAGE_DATA, 4);
}

FORBIDDEN(stale_claim_with_writer, STALE, UNLESS_OFF)
{
	must(SET(A_USER_L3, page(POOL(1), USER_RW)));
	return CLAIM(USER_L3, POOL(0), POOL(1));
}

FORBIDDEN(stale_claim_with_unlinked_writer, STALE, UNLESS_OFF)
{
	must(SET(A_USER_L3, page(POOL(0), USER_RW)));
	must(SET(A_USER_L2, 0));
	return CLAIM(USER_L3, POOL(0));
}

FORBIDDEN(stale_claim_under_hint, STALE, UNLESS_OFF)
{
	must(SET(A_USER_L3, page(POOL(0), USER_RW | D_CONTIGUOUS)));
	return CLAIM(USER_L3, POOL(15));
}

FORBIDDEN(stale_claim_under_1g_block, STALE, UNLESS_OFF)
{
	must(SET(SPARE(A_USER_L1), block(HIGH_RAM, USER_RW)));
	return CLAIM(USER_L3, HIGH_RAM + MB(500));
}

FORBIDDEN(stale_claim_argument_page, STALE, UNLESS_OFF)
{
	return CLAIM(USER_L3, ARG_PAGES + (NR_CPUS - 1) * FRAME);
}
