/* SPDX-License-Identifier: GPL-2.0-only */
/* What a secret looks like, and what hilps_spy.ko can be asked. */
#ifndef SPY_H
#define SPY_H

#include <linux/ioctl.h>
#include <linux/types.h>

struct spy_request {
	__u64 seed;
	__u64 pfn;
	__u64 scc;		/* a file descriptor */
	__u64 a, b, word;
};

#define SPY_COMMAND(n)		_IOW('h', n, struct spy_request)

/* Each returns a count. */
#define SPY_SEARCH_RAM		SPY_COMMAND(0)	/* secrets in the linear map */
#define SPY_SEARCH_ALIAS	SPY_COMMAND(1)	/* in a new mapping of @pfn */
#define SPY_COUNT_UNMAPPED	SPY_COMMAND(2)	/* holes in the linear map */
#define SPY_MIGRATE		SPY_COMMAND(3)	/* pages moved from @pfn */

/* For the sealed module @scc. */
#define SPY_SCC_HANDLE		SPY_COMMAND(4)	/* the address of its record */
#define SPY_SCC_INVOKE		SPY_COMMAND(5)	/* the outcome of that call; @word is a size */
#define SPY_SCC_MAP		SPY_COMMAND(6)
#define SPY_SCC_SAVE		SPY_COMMAND(7)	/* 1, if it has kept the evicted page at @a */
#define SPY_SCC_RESTORE		SPY_COMMAND(8)	/* put that at @a, and flip the bits @word */
#define SPY_SCC_SEARCH_CPU	SPY_COMMAND(9)	/* secrets left by a run of the entry point @a */

/*
 * A secret is a random word, and then its partner. So whoever knows the seed can tell one
 * without holding one.
 */
static inline __u64 partner_of(__u64 word, __u64 seed)
{
	return (word ^ seed) * 0x9e3779b97f4a7c15ULL;
}

static inline int is_secret(__u64 first, __u64 second, __u64 seed)
{
	return first && second && second == partner_of(first, seed);
}

#endif /* SPY_H */
