// SPDX-License-Identifier: GPL-2.0-only
/* Print the log. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "ctl.h"

#define POLL_MICROSECONDS	200000

static volatile sig_atomic_t stopping;

static void stop(int number)
{
	stopping = true;
}

static void print(const struct hilps_record *record, void *json)
{
	puts(record_text(record, *(bool *)json));
}

int command_log(const struct options *options)
{
	bool json = options->json;
	u64 from = options->from;
	struct hilps_record mark;

	if (options->follow) {
		signal(SIGINT, stop);
		signal(SIGTERM, stop);
	}
	while (options->follow && !stopping) {
		read_pass(&from, 0, print, &json);
		if (fflush(stdout))
			return EXIT_FAILURE;
		usleep(POLL_MICROSECONDS);
	}

	/* It proves that nothing has been cut off the end. */
	mark = read_pass(&from, options->challenge, print, &json);
	if (json)
		print(&mark, &json);
	return EXIT_SUCCESS;
}
