/* SPDX-License-Identifier: GPL-2.0-only */
/* The inner domain's image, which loader.c copies to its own memory. */
#include <linux/init.h>
#include <linux/linkage.h>

	__INITRODATA
	.balign	8
SYM_DATA_START(hilps_blob)
	.incbin	HILPS_BLOB
SYM_DATA_END_LABEL(hilps_blob, SYM_L_GLOBAL, hilps_blob_end)
