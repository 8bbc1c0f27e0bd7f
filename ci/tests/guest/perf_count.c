// SPDX-License-Identifier: GPL-2.0-only
/* The cycle counter, a hardware breakpoint and a watchpoint all count. */
#include <linux/hw_breakpoint.h>

#include "perf_event.h"

#define ROUNDS	100

static volatile int watched;

static void __attribute__((noipa)) store_twice(void)
{
	watched = 1;
	watched = 2;
}

static int open_breakpoint(int type, unsigned long address)
{
	return open_event((struct perf_event_attr){
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = type,
		.bp_addr = address,
		.bp_len = HW_BREAKPOINT_LEN_4,
		.exclude_kernel = 1,
	});
}

static unsigned long count(int fd)
{
	unsigned long value;

	check(read(fd, &value, sizeof(value)) == sizeof(value));
	return value;
}

int main(void)
{
	int cycles = open_event((struct perf_event_attr){ .config = PERF_COUNT_HW_CPU_CYCLES });
	int calls = open_breakpoint(HW_BREAKPOINT_X, (unsigned long)store_twice);
	int stores = open_breakpoint(HW_BREAKPOINT_W, (unsigned long)&watched);
	unsigned long before = count(cycles);

	for (int i = 0; i < ROUNDS; i++) {
		store_twice();
		usleep(100);
	}
	check(count(cycles) > before);
	check(count(calls) == ROUNDS);
	check(count(stores) == 2 * ROUNDS);
	return 0;
}
