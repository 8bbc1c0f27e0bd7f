/* SPDX-License-Identifier: GPL-2.0-only */
#include <stddef.h>

/* Only code that the link drops calls it. */
void abort(void);
