/* SPDX-License-Identifier: GPL-2.0-only */
/* This folder stands in for the C library, which a kernel's toolchain may lack. */
#ifndef LIBC_STRING_H
#define LIBC_STRING_H

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
/* Only code that the link drops calls this one. */
void *memmove(void *to, const void *from, size_t size);

void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *string);

/* A freestanding compiler would not inline the small ones. */
#define memcpy(to, from, size)	__builtin_memcpy(to, from, size)
#define memset(to, byte, size)	__builtin_memset(to, byte, size)

#endif /* LIBC_STRING_H */
