// SPDX-License-Identifier: GPL-2.0-only
/* It does without the SDK, and so uses its inputs and outputs where the kernel has put them. */
#include <hilps/svc.h>

#include "scc_subject.h"
#include "spy.h"

#define IN	HILPS_SCC_IN
#define WORD(n)	(((volatile u64 *)HILPS_SCC_EXCHANGE(0))[n])

#define ENTRY(id, ...)									\
	static long run_##id(u64 *sizes);						\
	static const struct hilps_scc_entry entry_##id					\
		__attribute__((__used__, __section__(".scc.entries"), __aligned__(8))) =	\
		{ #id, { __VA_ARGS__ }, (u64)run_##id };				\
	static long run_##id(u64 *sizes)

static volatile u64 table[TABLE_PAGES * PAGE_WORDS] __attribute__((__aligned__(4096)));
static volatile u64 calls = 1;

HILPS_SCC_START;

long scc_dispatch(u64 entry, u64 ways, u64 *sizes)
{
	return ((long (*)(u64 *))entry)(sizes);
}

static u64 first_word(enum hilps_svc number)
{
	u64 words[4] = {};

	hilps_svc(number, words);
	return words[0];
}

ENTRY(count_calls, IN)
{
	return calls++;
}

/* It claims to have written more than there is room for. */
ENTRY(reverse, IN, HILPS_SCC_OUT)
{
	const volatile u8 *in = (u8 *)HILPS_SCC_EXCHANGE(0);
	volatile u8 *out = (u8 *)HILPS_SCC_EXCHANGE(1);

	for (u64 i = 0; i < sizes[0]; i++)
		out[i] = in[sizes[0] - 1 - i];
	sizes[1] = ~0ULL;
	return sizes[0];
}

ENTRY(load_shared, IN, HILPS_SCC_SHARED)
{
	return *(volatile u64 *)(HILPS_SCC_SHARE(1) + WORD(0));
}

/* Waits until that many have come. */
ENTRY(meet, IN, HILPS_SCC_SHARED)
{
	volatile u8 *present = (u8 *)HILPS_SCC_SHARE(1);

	present[WORD(0)] = 1;
	for (u64 i = 0; i < WORD(1); i++)
		while (!present[i])
			;
	return 0;
}

/* Sends a word, and returns the sum of the result and the word that comes back. */
ENTRY(ask, IN)
{
	volatile u64 *message = (u64 *)HILPS_SCC_MESSAGE;
	u64 words[4] = { 7, WORD(1) };

	*message = WORD(0);
	hilps_svc(HILPS_SVC_CALL, words);
	return words[0] + *message;
}

ENTRY(random, IN)
{
	return first_word(HILPS_SVC_RANDOM);
}

ENTRY(key_digest, IN)
{
	return first_word(HILPS_SVC_KEY) % 1000000007;
}

/* Leaves a secret, made from its key and a seed, in memory and in both kinds of register. */
ENTRY(hide, IN)
{
	table[0] = first_word(HILPS_SVC_KEY);
	table[1] = partner_of(table[0], WORD(0));
	asm volatile("ldr q0, [%0]; ldr q8, [%0]; ldp x6, x7, [%0]" : : "r" (table)
		     : "v0", "x6", "x7");
	return 0;
}

ENTRY(leak, HILPS_SCC_OUT)
{
	WORD(0) = table[0];
	WORD(1) = table[1];
	return 0;
}

ENTRY(leak_as_sizes, IN)
{
	sizes[0] = table[0];
	sizes[1] = table[1];
	return 0;
}

/* Also in frames that are new to it. */
ENTRY(search, IN)
{
	const u64 seed = WORD(0);
	long count = 0;

	for (u64 i = 1; i < TABLE_PAGES * PAGE_WORDS; i++)
		count += is_secret(table[i - 1], table[i], seed);
	return count;
}

ENTRY(spin, IN)
{
	for (;;)
		;
}

ENTRY(crash, IN)
{
	switch (WORD(0)) {
	case LOAD_FROM:
		return *(volatile u64 *)WORD(1);
	case STORE_TO:
		return *(volatile u64 *)WORD(1) = 0;
	case JUMP_TO:
		return ((long (*)(void))WORD(1))();
	case RUN_UNDEFINED:
		asm volatile(".inst 0");
		break;
	case READ_TTBR:
		asm volatile("mrs xzr, ttbr0_el1");
		break;
	case CALL_LINUX:
		asm volatile("mov x8, #172; svc #0" : : : "x0", "x8");
		break;
	case OVERFLOW_STACK:
		asm volatile("1: str xzr, [sp, #-16]!; b 1b");
	}
	return 0;
}

ENTRY(find_table, IN)
{
	return (long)table;
}

ENTRY(stir, IN)
{
	return stir(table, WORD(0));
}

ENTRY(store, IN)
{
	return table[WORD(0) * PAGE_WORDS] = WORD(1);
}

ENTRY(load, IN)
{
	return table[WORD(0) * PAGE_WORDS];
}

/* Reads each page from the first word on. If the second is not 0, it reads page 0 in between. */
ENTRY(sweep, IN)
{
	for (u64 page = WORD(0); page < TABLE_PAGES; page++) {
		(void)table[page * PAGE_WORDS];
		if (WORD(1))
			(void)table[0];
	}
	return 0;
}
