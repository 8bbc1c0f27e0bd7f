/* SPDX-License-Identifier: GPL-2.0-only */
/* Seeded random numbers, by SplitMix64. Each tester has its own. */
#ifndef TESTS_DICE_H
#define TESTS_DICE_H

#include <hilps/types.h>

static u64 dice;

static inline u64 any(void)
{
	u64 z = dice += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

static inline u64 below(u64 limit)
{
	return any() % limit;
}

static inline bool one_in(u64 n)
{
	return !below(n);
}

#endif /* TESTS_DICE_H */
