// SPDX-License-Identifier: GPL-2.0-only
/*
 * A clock to preload into lmbench. It gives nanoseconds for microseconds, which
 * makes the results fine enough to compare.
 *
 * lmbench does not say how often it has repeated an operation. So with COUNTER=
 * and WEIGHT= in the environment, each such event also advances the clock by that
 * much, and the rise in the result gives the events per operation.
 */
#include <sys/time.h>

#include "counters.h"

int gettimeofday(struct timeval *restrict tv, void *restrict zone)
{
	const char *counter = getenv("COUNTER"), *weight = getenv("WEIGHT");
	unsigned long now = nanoseconds();

	if (counter && weight)
		now += read_counter(counter) * strtoull(weight, NULL, 10);
	tv->tv_sec = now / 1000000;
	tv->tv_usec = now % 1000000;
	return 0;
}
