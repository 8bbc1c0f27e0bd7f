// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "counters.h"
#include "meter.h"

/* Long enough for a few RCU grace periods. */
#define SETTLE_US	100000

static bool counting(void)
{
	return getenv("INSTRUCTIONS");
}

/* All that the first CPU runs. Unlike the clock, this stands still while it idles. */
static unsigned long instructions(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_INSTRUCTIONS,
	};
	static int fd = -1;
	unsigned long count;

	if (fd < 0)
		fd = syscall(SYS_perf_event_open, &attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0 || read(fd, &count, sizeof(count)) != sizeof(count))
		err(EXIT_FAILURE, "cannot read the PMU");
	return count;
}

/* Tables are freed later, by RCU. Count that work too, where waiting for it is free. */
static unsigned long cost(void)
{
	if (!counting())
		return nanoseconds();
	usleep(SETTLE_US);
	return instructions();
}

struct reading meter_start(void)
{
	struct reading start;

	cost();
	start.calls = read_counter("calls");
	start.flushes = read_counter("tlb_flushes");
	start.cost = counting() ? instructions() : nanoseconds();
	return start;
}

void meter_stop(struct reading start, const char *name, unsigned long operations)
{
	double spent = cost() - start.cost;
	double calls = read_counter("calls") - start.calls;
	double flushes = read_counter("tlb_flushes") - start.flushes;

	printf("row %s %.2f %.4f %.4f\n", name, spent / operations, calls / operations,
	       flushes / operations);
	fflush(stdout);
}
