// SPDX-License-Identifier: GPL-2.0-only
/* Unknown calls and malformed arguments. */
#include "test.h"

FORBIDDEN(call_unknown, CALL, ALWAYS)
{
	return (struct call){ .nr = HILPS_NR_CALLS };
}

FORBIDDEN(call_number_with_high_bits, CALL, ALWAYS)
{
	return (struct call){ .nr = 1ULL << 32 | HILPS_CALL_NULL };
}

FORBIDDEN(call_second_lock_down, CALL, ALWAYS)
{
	return CALL(LOCK_DOWN, 0);
}

FORBIDDEN(call_unknown_stat, CALL, ALWAYS)
{
	return CALL(READ_STAT, HILPS_NR_STATS);
}

FORBIDDEN(call_unknown_register, CALL, ALWAYS)
{
	return CALL(SET_REGISTER, HILPS_NR_REGS, 0);
}

FORBIDDEN(call_wide_asid, CALL, ALWAYS)
{
	return CALL(SWITCH_MM, A_USER_L1, 0x10002);
}

FORBIDDEN(call_root_with_asid_bits, CALL, ALWAYS)
{
	return CALL(SWITCH_MM, A_USER_L1 + (1ULL << 48), 2);
}

FORBIDDEN(call_unaligned_root, CALL, ALWAYS)
{
	return CALL(SWITCH_MM, A_USER_L1 + 1, 2);
}

FORBIDDEN(call_unaligned_entry, CALL, ALWAYS)
{
	return SET(A_USER_L3 + 4, 0);
}

FORBIDDEN(call_entry_in_device, CALL, ALWAYS)
{
	return SET(UART, 0);
}

FORBIDDEN(call_entry_in_mirror, CALL, ALWAYS)
{
	return SET(A_USER_L3 + MIRROR, 0);
}

FORBIDDEN(call_empty_batch, CALL, ALWAYS)
{
	return CALL(CLAIM_TABLES, 0, HILPS_ROLE_USER_L3);
}

FORBIDDEN(call_long_batch, CALL, ALWAYS)
{
	return CALL(RELEASE_TABLES, HILPS_MAX_BATCH + 1);
}

FORBIDDEN(call_claim_unaligned, CALL, ALWAYS)
{
	return CLAIM(USER_L3, POOL(0) + 8);
}

FORBIDDEN(call_claim_past_ram, CALL, ALWAYS)
{
	return CLAIM(USER_L3, POOL(0), LOW_RAM_END);
}

FORBIDDEN(call_claim_as_text, CALL, ALWAYS)
{
	return CLAIM(TEXT, POOL(0));
}

FORBIDDEN(call_claim_as_kernel_root, CALL, ALWAYS)
{
	return CLAIM(KERNEL_L1, POOL(0));
}

FORBIDDEN(call_empty_patch, CALL, ALWAYS)
{
	return CALL(PATCH_TEXT, TEXT_PAGES, 0);
}

FORBIDDEN(call_long_patch, CALL, ALWAYS)
{
	return CALL(PATCH_TEXT, TEXT_PAGES, HILPS_MAX_PATCH + 4);
}

FORBIDDEN(call_unaligned_patch, CALL, ALWAYS)
{
	return CALL(PATCH_TEXT, TEXT_PAGES + 2, 4);
}

FORBIDDEN(call_patch_across_frames, CALL, ALWAYS)
{
	return CALL(PATCH_TEXT, TEXT_PAGES - 4, 8);
}

FORBIDDEN(call_patch_device, CALL, ALWAYS)
{
	return CALL(PATCH_TEXT, UART, 4);
}
