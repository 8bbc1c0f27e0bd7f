/* SPDX-License-Identifier: GPL-2.0-only */
/* The blob in the file HILPS_BLOB, and the way from its vectors to HILPS_OWN_VECTORS. */
#include <hilps/landings.h>

	.section .rodata.hilps_blob, "a"
	.balign	8
	.global	hilps_blob, hilps_blob_end
hilps_blob:
	.incbin	HILPS_BLOB
	.balign	8
hilps_blob_end:

	.section .text.hilps_landings, "ax"
	.balign	4
	.global	hilps_landing_pad
hilps_landing_pad:
	hilps_landings HILPS_EL, HILPS_OWN_VECTORS
