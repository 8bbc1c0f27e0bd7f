/* SPDX-License-Identifier: GPL-2.0-only */
/* A release looks through 16 tables with interrupts off, so this is worth some assembly. */
#ifndef CORE_FRAME_OR_H
#define CORE_FRAME_OR_H

#include "base.h"

/* The 512 words of a frame, ORed together. Compilers do not pair these loads. */
static inline u64 frame_or(const u64 *words)
{
	u64 all = 0;

	for (const u64 *end = words + 512; words < end; words += 64) {
#ifdef __aarch64__
		u64 a, b;

		asm(".set .Loffset, 0\n"
		    ".rept 32\n"
		    "ldp %1, %2, [%3, #.Loffset]\n"
		    "orr %0, %0, %1\n"
		    "orr %0, %0, %2\n"
		    ".set .Loffset, .Loffset + 16\n"
		    ".endr"
		    : "+&r" (all), "=&r" (a), "=&r" (b) : "r" (words) : "memory");
#else
		for (int i = 0; i < 64; i++)
			all |= words[i];
#endif
	}
	return all;
}

#endif /* CORE_FRAME_OR_H */
