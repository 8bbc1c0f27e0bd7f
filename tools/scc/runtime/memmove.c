// SPDX-License-Identifier: GPL-2.0-only
/* A compiler may call this from any code. The inner domain's string.c has the rest. */
#include <string.h>

void *memmove(void *to, const void *from, size_t size)
{
	const char *source = from;
	char *target = to;

	if (target <= source) {
		for (size_t i = 0; i < size; i++)
			target[i] = source[i];
	} else {
		while (size--)
			target[size] = source[size];
	}
	return to;
}
