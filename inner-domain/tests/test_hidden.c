// SPDX-License-Identifier: GPL-2.0-only
/* The rules "hidden" and "gate". */
#include "test.h"

FORBIDDEN(hidden_map_first_frame, HIDDEN, UNLESS_OFF)
{
	return SET(A_KERNEL_L3, page(INNER_START, KERNEL_RO));
}

FORBIDDEN(hidden_map_last_frame, HIDDEN, UNLESS_OFF)
{
	return SET(A_USER_L3, page(INNER_END - FRAME, USER_RO));
}

FORBIDDEN(hidden_map_by_block, HIDDEN, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, block(INNER_END & -MB(2), KERNEL_RO));
}

FORBIDDEN(hidden_map_by_hint, HIDDEN, UNLESS_OFF)
{
	return SET(A_KERNEL_L3, page(INNER_START - FRAME, KERNEL_RO | D_CONTIGUOUS));
}

FORBIDDEN(hidden_map_by_cmpxchg, HIDDEN, UNLESS_OFF)
{
	return CALL(CMPXCHG_ENTRY, A_KERNEL_L3, page(RECORDS, KERNEL_RO), 0);
}

FORBIDDEN(hidden_link, HIDDEN, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, link_to(RECORDS));
}

FORBIDDEN(hidden_store, HIDDEN, UNLESS_OFF)
{
	return SET(EMPTY_ROOT, link_to(POOL(0)));
}

FORBIDDEN(hidden_claim, HIDDEN, UNLESS_OFF)
{
	return CLAIM(USER_L3, RECORDS);
}

FORBIDDEN(hidden_patch, HIDDEN, UNLESS_OFF)
{
	return CALL(PATCH_TEXT, INNER_START, 4);
}

FORBIDDEN(hidden_root, HIDDEN, UNLESS_OFF)
{
	return CALL(SWITCH_MM, INNER_START, 2);
}

FORBIDDEN(hidden_asid, HIDDEN, UNLESS_OFF)
{
	return CALL(SWITCH_MM, A_USER_L1, HILPS_INNER_ASID);
}

FORBIDDEN(hidden_asid_in_8_bits, HIDDEN, UNLESS_OFF)
{
	machine.asid_mask = 0xff;
	return CALL(SWITCH_MM, 0, 0x100 | HILPS_INNER_ASID);
}

FORBIDDEN(gate_map, GATE, UNLESS_OFF)
{
	return SET(A_KERNEL_L3, page(GATE_START, KERNEL_EXEC));
}

FORBIDDEN(gate_store, GATE, UNLESS_OFF)
{
	return SET(GATE_END - 8, 1);
}

FORBIDDEN(gate_claim, GATE, UNLESS_OFF)
{
	return CLAIM(KERNEL_L3, GATE_START);
}

FORBIDDEN(gate_patch, GATE, UNLESS_OFF)
{
	return CALL(PATCH_TEXT, GATE_START, 4);
}
