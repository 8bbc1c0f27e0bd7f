// SPDX-License-Identifier: GPL-2.0-only
/* The rule "frames". */
#include "test.h"

FORBIDDEN(frames_mirror, FRAMES, IF_ENFORCING)
{
	return SET(A_KERNEL_L3, page(POOL(0) + MIRROR, KERNEL_RO));
}

FORBIDDEN(frames_hole, FRAMES, IF_ENFORCING)
{
	return SET(A_KERNEL_L3, page(TINY_RAM_END, KERNEL_RO));
}

FORBIDDEN(frames_hint_past_device, FRAMES, IF_ENFORCING)
{
	return SET(A_KERNEL_L3, page(UART, KERNEL_RW | D_CONTIGUOUS));
}

FORBIDDEN(frames_hint_before_ram, FRAMES, UNLESS_OFF)
{
	return SET(A_KERNEL_L3, page(LOW_RAM, KERNEL_RO | D_CONTIGUOUS));
}

FORBIDDEN(frames_block_past_ram, FRAMES, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, block(TINY_RAM, KERNEL_RW));
}

FORBIDDEN(frames_executable_device, FRAMES, IF_ENFORCING)
{
	return SET(A_KERNEL_L3, page(UART, KERNEL_EXEC));
}

FORBIDDEN(frames_user_executable_device, FRAMES, IF_ENFORCING)
{
	return SET(A_USER_L3, page(UART, USER_RO & ~D_UXN));
}

FORBIDDEN(frames_user_without_pxn, FRAMES, IF_ENFORCING)
{
	return SET(A_USER_L3, page(POOL(0), USER_RO & ~D_PXN));
}

FORBIDDEN(frames_global_user, FRAMES, IF_ENFORCING)
{
	return SET(A_USER_L3, page(POOL(0), USER_RO & ~D_NG));
}
