/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef CHECK_H
#define CHECK_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define check(condition) check_at(condition, #condition, __FILE__, __LINE__)

static inline void check_at(bool holds, const char *text, const char *file, int line)
{
	if (!holds) {
		fprintf(stderr, "%s:%d: failed: %s (last error: %m)\n", file, line, text);
		exit(1);
	}
}

#endif /* CHECK_H */
