// SPDX-License-Identifier: GPL-2.0-only
/* What the files that we take from libsodium need from the rest of it. */
#include <sodium/core.h>
#include <sodium/randombytes.h>
#include <sodium/utils.h>
#include <string.h>

void sodium_memzero(void * const start, const size_t size)
{
	memset(start, 0, size);
	asm volatile("" : : "r" (start) : "memory");
}

/* This and the next take the same time whatever the bytes are. */
int sodium_is_zero(const unsigned char *bytes, const size_t size)
{
	volatile unsigned char bits = 0;

	for (size_t i = 0; i < size; i++)
		bits |= bytes[i];
	return !bits;
}

int sodium_memcmp(const void * const a, const void * const b, size_t size)
{
	const unsigned char *x = a, *y = b;
	volatile unsigned char bits = 0;

	for (size_t i = 0; i < size; i++)
		bits |= x[i] ^ y[i];
	return -!!bits;
}

void sodium_misuse(void)
{
	__builtin_trap();
}

/* Every key comes from a seed that the caller gives. */
void randombytes_buf(void * const start, const size_t size)
{
	sodium_misuse();
}
