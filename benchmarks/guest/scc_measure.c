// SPDX-License-Identifier: GPL-2.0-only
/* The rows for sealed modules. hilps-bench runs this, with scc_work sealed for the device. */
#include <scc.h>
#include <stdio.h>

#include "counters.h"
#include "meter.h"

#define TRIALS		9
#define FULL_SHARE	45
#define LEAST_SHARE	34

static const char *path;

static void check(int error)
{
	if (error)
		errx(EXIT_FAILURE, "%s: %s", path, scc_strerror(error));
}

static struct scc *must_register(unsigned int share)
{
	struct scc *scc;

	check(scc_register(path, &(struct scc_options){ .share = share }, &scc));
	return scc;
}

static void repeat(struct scc *scc, const char *entry, unsigned long count)
{
	while (count--)
		check(scc_invoke(scc, entry, NULL, 0, NULL));
}

static void steady(const char *name, unsigned int share, const char *entry, unsigned long count)
{
	struct scc *scc = must_register(share);
	struct reading start;

	repeat(scc, entry, 2);
	start = meter_start();
	repeat(scc, entry, count);
	meter_stop(start, name, count);
	scc_unregister(scc);
}

static int compare(const void *a, const void *b)
{
	return ((const struct reading *)a)->cost - ((const struct reading *)b)->cost;
}

/* One invocation is too short for the meter. The median leaves out any that met a tick. */
static void first(const char *name, int after_idle)
{
	struct reading trials[TRIALS], *median = &trials[TRIALS / 2];

	for (struct reading *trial = trials; trial < trials + TRIALS; trial++) {
		struct scc *scc = must_register(0);

		if (after_idle) {
			repeat(scc, "null", 1);
			sleep(1);
		}
		trial->calls = read_counter("calls");
		trial->cost = nanoseconds();
		repeat(scc, "null", 1);
		trial->cost = nanoseconds() - trial->cost;
		trial->calls = read_counter("calls") - trial->calls;
		scc_unregister(scc);
	}
	qsort(trials, TRIALS, sizeof(*trials), compare);
	printf("row %s %lu %lu 0\n", name, median->cost, median->calls);
}

static void registration(unsigned long count)
{
	struct reading start = meter_start();

	for (unsigned long i = 0; i < count; i++)
		scc_unregister(must_register(0));
	meter_stop(start, "scc_register", count);
}

/* Each page that comes in pushes another out. */
static void page_in(const char *name, const char *entry)
{
	struct scc *scc = must_register(16);
	struct scc_stats before, after;
	struct reading start;

	repeat(scc, "write_all", 1);
	repeat(scc, entry, 1);
	check(scc_get_stats(scc, &before));
	start = meter_start();
	repeat(scc, entry, 20);
	check(scc_get_stats(scc, &after));
	meter_stop(start, name, after.loads - before.loads);
	scc_unregister(scc);
}

int main(int argc, char **argv)
{
	char name[32];

	if (argc != 2)
		errx(EXIT_FAILURE, "usage: scc_measure FILE");
	path = argv[1];

	steady("scc_null", 0, "null", 100000);
	first("scc_first", 0);
	first("scc_idle", 1);
	registration(20);
	page_in("scc_page_clean", "read_all");
	page_in("scc_page_dirty", "write_all");
	for (unsigned int share = FULL_SHARE; share >= LEAST_SHARE; share--) {
		snprintf(name, sizeof(name), "scc_share_%u", share);
		steady(name, share, "work", 4);
	}
	return EXIT_SUCCESS;
}
