// SPDX-License-Identifier: GPL-2.0-only
/* The sealed module that scc_measure invokes. */
#include <scc_module.h>

#define PAGE_WORDS	512
/* With its code and its stack, that is the 45 pages of the Secure Pager's Table 3. */
#define TABLE_PAGES	43
#define STEPS		2000

static volatile unsigned long table[TABLE_PAGES][PAGE_WORDS] __attribute__((__aligned__(4096)));

SCC_ENTRY(null)
{
	return 0;
}

SCC_ENTRY(read_all)
{
	for (int page = 0; page < TABLE_PAGES; page++)
		(void)table[page][0];
	return 0;
}

SCC_ENTRY(write_all)
{
	for (int page = 0; page < TABLE_PAGES; page++)
		table[page][0] = 1;
	return 0;
}

/* Each step changes a whole page: a random one, but three times in four the lower of two. */
SCC_ENTRY(work)
{
	unsigned long state = 1;

	for (int step = 0; step < STEPS; step++) {
		unsigned long one, other;

		state = state * 6364136223846793005UL + 1442695040888963407UL;
		one = (state >> 48) % TABLE_PAGES;
		other = step % 4 ? (state >> 32 & 0xffff) % TABLE_PAGES : one;
		for (int i = 0; i < PAGE_WORDS; i++)
			table[one < other ? one : other][i] += step;
	}
	return 0;
}
