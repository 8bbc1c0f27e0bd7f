/* SPDX-License-Identifier: GPL-2.0-only */
/* The sealed module that the "scc" test registers. Most entry points take two words. */
#ifndef SCC_SUBJECT_H
#define SCC_SUBJECT_H

#include <hilps/scc.h>

#define PAGE_WORDS	512
#define TABLE_PAGES	160

/* For the entry point "crash". */
enum crash {
	LOAD_FROM,		/* the second word */
	STORE_TO,
	JUMP_TO,
	RUN_UNDEFINED,
	READ_TTBR,
	CALL_LINUX,
	OVERFLOW_STACK,
};

/* Each step depends on all before it, and changes one word somewhere in the table. */
static inline u64 stir(volatile u64 *table, u64 steps)
{
	u64 state = 1;

	while (steps--) {
		volatile u64 *word = &table[(state >> 33) % TABLE_PAGES * PAGE_WORDS + state % 4];

		state = (state + *word) * 6364136223846793005ULL + 1442695040888963407ULL;
		*word = state;
	}
	return state;
}

#endif /* SCC_SUBJECT_H */
