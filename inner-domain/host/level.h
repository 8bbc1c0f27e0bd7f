/* SPDX-License-Identifier: GPL-2.0-only */
/* The fake machine runs Linux's level. */
#include "../el1/level.h"
