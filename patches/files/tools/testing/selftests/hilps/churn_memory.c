// SPDX-License-Identifier: GPL-2.0-only
/* Compare the memory in use with what it was after the warm-up. */
#include <glob.h>
#include <string.h>

#include "churn.h"

/* Much is freed after a grace period, so look again this often before calling it a leak. */
#define MAX_LOOKS	40
#define PAUSE_US	500000

/* The slack does not grow with the rounds: in 1,000 of them, 1 KiB each is too much. */
static struct gauge {
	const char *name;
	long slack;
	long before, growth;
} gauges[] = {
	{ "MemFree:",		768 },
	{ "VmallocUsed:",	64 },
	{ "Slab:",		256 },
};

static long sum_of(const char *path, const char *name)
{
	FILE *file = fopen(path, "r");
	long sum = 0, lines = 0;
	char line[256];

	while (file && fgets(line, sizeof(line), file)) {
		const char *start = line + strspn(line, " ");

		if (!strncmp(start, name, strlen(name))) {
			sum += atol(start + strlen(name));
			lines++;
		}
	}
	if (file)
		fclose(file);
	check(lines);
	return sum;
}

/* Objects and not pages, since one new worker can hold a whole slab in each of its caches. */
static long slab_objects(void)
{
	FILE *file = fopen("/proc/slabinfo", "r");
	long bytes = 0, count, size;
	char line[256];

	while (file && fgets(line, sizeof(line), file))
		if (sscanf(line, "%*s %ld %*d %ld", &count, &size) == 2)
			bytes += count * size;
	if (file)
		fclose(file);
	check(bytes);
	return bytes / 1024;
}

/* In KiB, and higher when more is in use. */
static long read_gauge(const struct gauge *gauge)
{
	long value;

	if (!strcmp(gauge->name, "Slab:"))
		return slab_objects();

	value = sum_of("/proc/meminfo", gauge->name);
	/* Pages on the CPUs' own lists are free too, and slabs have their own gauge. */
	if (!strcmp(gauge->name, "MemFree:"))
		value = -value - sum_of("/proc/zoneinfo", "count:") * getpagesize() / 1024 -
			sum_of("/proc/meminfo", "Slab:");
	/* Workers come and go as they please. */
	return value - sum_of("/proc/meminfo", "KernelStack:");
}

static void empty_caches(void)
{
	glob_t caches;

	usleep(PAUSE_US);
	if (!glob("/sys/kernel/slab/*/shrink", GLOB_NOSORT, NULL, &caches)) {
		for (size_t i = 0; i < caches.gl_pathc; i++)
			write_file(caches.gl_pathv[i], "1");
		globfree(&caches);
	}
	check(write_file("/proc/sys/vm/drop_caches", "2"));
	check(write_file("/proc/sys/vm/stat_refresh", "1"));
}

void memory_begin(void)
{
	empty_caches();
	empty_caches();
	for (size_t i = 0; i < ARRAY_SIZE(gauges); i++)
		gauges[i].before = read_gauge(&gauges[i]);
}

static bool is_within_slack(void)
{
	bool within = true;

	empty_caches();
	for (struct gauge *g = gauges; g < gauges + ARRAY_SIZE(gauges); g++) {
		g->growth = read_gauge(g) - g->before;
		within &= g->growth <= g->slack;
	}
	return within;
}

void memory_end(void)
{
	for (int look = 1; !is_within_slack() && look < MAX_LOOKS; look++)
		;
	for (struct gauge *g = gauges; g < gauges + ARRAY_SIZE(gauges); g++) {
		ksft_print_msg("%s %ld KiB more in use, of %ld allowed\n", g->name, g->growth,
			       g->slack);
		check(g->growth <= g->slack);
	}
}
