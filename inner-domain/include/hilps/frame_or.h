/* SPDX-License-Identifier: GPL-2.0-only */
/* Both domains look through each table that is freed, so this is worth some assembly. */
#ifndef HILPS_FRAME_OR_H
#define HILPS_FRAME_OR_H

#include "types.h"

/* The 512 words of a frame, ORed together. Compilers do not pair these loads. */
static inline u64 hilps_frame_or(const u64 *words)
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

#endif /* HILPS_FRAME_OR_H */
