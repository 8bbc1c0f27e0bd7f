/* SPDX-License-Identifier: GPL-2.0-only */
/* gcc's own goes on to the C library's. */
#define CHAR_BIT	__CHAR_BIT__
