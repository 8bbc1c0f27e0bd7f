// SPDX-License-Identifier: GPL-2.0-only
/* The rule "tables". */
#include "test.h"

FORBIDDEN(tables_map_writable, TABLES, UNLESS_OFF)
{
	return SET(A_KERNEL_L3, page(A_USER_L3, KERNEL_DIRTY));
}

FORBIDDEN(tables_map_by_dbm, TABLES, UNLESS_OFF)
{
	return SET(A_USER_L3, page(A_USER_L3, USER_RW));
}

FORBIDDEN(tables_map_by_hint, TABLES, UNLESS_OFF)
{
	return SET(A_USER_L3, page(POOL(16), USER_RW | D_CONTIGUOUS));
}

FORBIDDEN(tables_map_by_block, TABLES, UNLESS_OFF)
{
	must(CLAIM(USER_L3, FAR_POOL(1)));
	return SET(A_KERNEL_L2, block(FAR_POOL(0), KERNEL_RW));
}

FORBIDDEN(tables_map_by_block_hint, TABLES, UNLESS_OFF)
{
	must(CLAIM(USER_L3, FAR_POOL(1)));
	return SET(A_KERNEL_L2, block(FAR_POOL(0) + MB(30), KERNEL_RW | D_CONTIGUOUS));
}

FORBIDDEN(tables_map_by_1g_block, TABLES, UNLESS_OFF)
{
	must(CLAIM(USER_L3, HIGH_RAM + GB(1) - FRAME));
	return SET(SPARE(A_USER_L1), block(HIGH_RAM, USER_RW));
}

FORBIDDEN(tables_restore_linear_alias, TABLES, UNLESS_OFF)
{
	return SET(linear_entry(KERNEL_ROOT), page(KERNEL_ROOT, KERNEL_RW));
}

FORBIDDEN(tables_map_executable, TABLES, UNLESS_OFF)
{
	return SET(A_KERNEL_L3, page(A_USER_L3, KERNEL_EXEC));
}

FORBIDDEN(tables_patch, TABLES, UNLESS_OFF)
{
	return CALL(PATCH_TEXT, A_USER_L3, 8);
}

FORBIDDEN(tables_store_to_data, TABLES, UNLESS_OFF)
{
	return SET(POOL(0), 1);
}

FORBIDDEN(tables_store_to_text, TABLES, UNLESS_OFF)
{
	return SET(TEXT_PAGES, 1);
}

FORBIDDEN(tables_link_data, TABLES, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, link_to(POOL(0)));
}

FORBIDDEN(tables_link_mirror, TABLES, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, link_to(A_KERNEL_L3 + MIRROR));
}

FORBIDDEN(tables_link_itself, TABLES, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, link_to(A_KERNEL_L2));
}

FORBIDDEN(tables_link_skipping_a_level, TABLES, UNLESS_OFF)
{
	return SET(SPARE(A_USER_L1), link_to(A_USER_L3));
}

FORBIDDEN(tables_link_user_from_kernel, TABLES, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, link_to(A_USER_L3));
}

FORBIDDEN(tables_link_kernel_from_user, TABLES, UNLESS_OFF)
{
	return SET(SPARE(A_USER_L2), link_to(A_KERNEL_L3));
}

FORBIDDEN(tables_link_with_reserved_bit, TABLES, UNLESS_OFF)
{
	return SET(SPARE(A_USER_L2), link_to(A_USER_L3) | 1ULL << 50);
}

FORBIDDEN(tables_leaf_with_reserved_bit, TABLES, UNLESS_OFF)
{
	return SET(A_USER_L3, page(POOL(0), USER_RO | 1ULL << 48));
}

FORBIDDEN(tables_block_at_level_3, TABLES, UNLESS_OFF)
{
	return SET(A_USER_L3, block(POOL(0), USER_RO));
}

FORBIDDEN(tables_unaligned_block, TABLES, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, block(FAR_POOL(1), KERNEL_RO));
}

FORBIDDEN(tables_1g_block_with_hint, TABLES, UNLESS_OFF)
{
	return SET(SPARE(A_USER_L1), block(HIGH_RAM, USER_RO | D_CONTIGUOUS));
}

FORBIDDEN(tables_forged_root, TABLES, UNLESS_OFF)
{
	return CALL(SWITCH_MM, POOL(0), 2);
}

FORBIDDEN(tables_lower_level_as_root, TABLES, UNLESS_OFF)
{
	return CALL(SWITCH_MM, A_USER_L2, 2);
}

FORBIDDEN(tables_higher_level_as_root, TABLES, UNLESS_OFF)
{
	must(CLAIM(USER_L0, POOL(0)));
	return CALL(SWITCH_MM, POOL(0), 2);
}

FORBIDDEN(tables_level_1_as_root_of_48_bits, TABLES, UNLESS_OFF)
{
	must(CALL(SWITCH_MM, 0, 0));
	machine_set_user_level(0);
	return CALL(SWITCH_MM, A_USER_L1, 2);
}

FORBIDDEN(tables_block_at_level_0, TABLES, UNLESS_OFF)
{
	must(CLAIM(USER_L0, POOL(0)));
	return SET(POOL(0), block(MIRROR, USER_RO));
}

FORBIDDEN(tables_release_empty_kernel_root, TABLES, UNLESS_OFF)
{
	must(SET(LINEAR_ROOT, 0));
	return RELEASE(LINEAR_ROOT);
}

FORBIDDEN(tables_kernel_root_for_user, TABLES, UNLESS_OFF)
{
	return CALL(SWITCH_MM, KERNEL_ROOT, 2);
}

FORBIDDEN(tables_claim_table, TABLES, UNLESS_OFF)
{
	return CLAIM(KERNEL_L3, A_USER_L3);
}

FORBIDDEN(tables_claim_text, TABLES, UNLESS_OFF)
{
	return CLAIM(USER_L3, TEXT_BLOCK + MB(1));
}

FORBIDDEN(tables_claim_twice_in_batch, TABLES, UNLESS_OFF)
{
	return CLAIM(USER_L3, POOL(0), POOL(1), POOL(0));
}

FORBIDDEN(tables_release_data, TABLES, UNLESS_OFF)
{
	return RELEASE(EARLY_ROOT, POOL(0));
}

FORBIDDEN(tables_release_twice_in_batch, TABLES, UNLESS_OFF)
{
	return RELEASE(EARLY_ROOT, EARLY_ROOT);
}

FORBIDDEN(tables_release_linked, TABLES, UNLESS_OFF)
{
	return RELEASE(A_USER_L3);
}

FORBIDDEN(tables_release_kernel_root, TABLES, UNLESS_OFF)
{
	return RELEASE(KERNEL_ROOT);
}

FORBIDDEN(tables_release_not_empty, TABLES, UNLESS_OFF)
{
	must(SET(slot_of(EARLY_ROOT, SLOTS - 1), link_to(A_USER_L2)));
	return RELEASE(EARLY_ROOT);
}

FORBIDDEN(tables_release_root_of_other_cpu, TABLES, UNLESS_OFF)
{
	must((struct call){ .cpu = 3, .nr = HILPS_CALL_SWITCH_MM, .args = { EARLY_ROOT, 3 } });
	return RELEASE(EARLY_ROOT);
}
