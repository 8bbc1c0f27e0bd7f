// SPDX-License-Identifier: GPL-2.0-only
/* SCTLR.A stays clear, so a word may lie anywhere. */
#include <hilps/types.h>
#include <string.h>

#undef memcpy
#undef memset

typedef u64 loose_word __attribute__((__aligned__(1)));

void *memcpy(void *to, const void *from, size_t size)
{
	size_t i = 0;

	for (; i + sizeof(u64) <= size; i += sizeof(u64))
		*(loose_word *)(to + i) = *(const loose_word *)(from + i);
	for (; i < size; i++)
		*(u8 *)(to + i) = *(const u8 *)(from + i);
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	size_t i = 0;

	for (; i + sizeof(u64) <= size; i += sizeof(u64))
		*(loose_word *)(to + i) = (u8)byte * (~0ULL / 0xff);
	for (; i < size; i++)
		*(u8 *)(to + i) = byte;
	return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
	for (const u8 *x = a, *y = b; size--; x++, y++)
		if (*x != *y)
			return *x - *y;
	return 0;
}

size_t strlen(const char *string)
{
	size_t length = 0;

	while (string[length])
		length++;
	return length;
}
