// SPDX-License-Identifier: GPL-2.0-only
/* What the files that we take from libsodium need from the rest of it. */
#include <sodium/core.h>
#include <sodium/utils.h>
#include <string.h>

void sodium_memzero(void * const start, const size_t size)
{
	memset(start, 0, size);
	asm volatile("" : : "r" (start) : "memory");
}

void sodium_misuse(void)
{
	__builtin_trap();
}
