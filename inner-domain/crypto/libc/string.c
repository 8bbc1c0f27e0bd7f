// SPDX-License-Identifier: GPL-2.0-only
/* SCTLR.A stays clear, so a word may lie anywhere. */
#include <hilps/types.h>
#include <string.h>

#undef memcpy
#undef memset

typedef u64 loose_word __attribute__((__aligned__(1)));

#define ROUND_WORDS	8
#define ROUND_SIZE	(ROUND_WORDS * sizeof(u64))

/* Loads come in twos, before their stores, so that the compiler can pair both. */
static inline void copy_round(loose_word *to, const loose_word *from)
{
#pragma GCC unroll 4
	for (int i = 0; i < ROUND_WORDS; i += 2) {
		u64 first = from[i], second = from[i + 1];

		to[i] = first;
		to[i + 1] = second;
	}
}

static inline void fill_round(loose_word *to, u64 word)
{
#pragma GCC unroll 8
	for (int i = 0; i < ROUND_WORDS; i++)
		to[i] = word;
}

void *memcpy(void *to, const void *from, size_t size)
{
	size_t i = 0;

	for (; i + ROUND_SIZE <= size; i += ROUND_SIZE)
		copy_round(to + i, from + i);
	for (; i + sizeof(u64) <= size; i += sizeof(u64))
		*(loose_word *)(to + i) = *(const loose_word *)(from + i);
	for (; i < size; i++)
		*(u8 *)(to + i) = *(const u8 *)(from + i);
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	u64 word = (u8)byte * (~0ULL / 0xff);
	size_t i = 0;

	for (; i + ROUND_SIZE <= size; i += ROUND_SIZE)
		fill_round(to + i, word);
	for (; i + sizeof(u64) <= size; i += sizeof(u64))
		*(loose_word *)(to + i) = word;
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
