// SPDX-License-Identifier: GPL-2.0-only
/* Run the cases of hilps_test.ko. module/main.c describes their transcripts. */
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/klog.h>
#include <unistd.h>

#include "isolation.h"

#define MODULE	"hilps_test"

#define SYSLOG_ACTION_READ_ALL		3
#define SYSLOG_ACTION_SIZE_BUFFER	10

static bool entered_at_el2(void)
{
	int size = klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0);
	char *log = calloc(size + 1, 1);
	bool found = log && klogctl(SYSLOG_ACTION_READ_ALL, log, size) > 0 &&
		     strstr(log, "All CPU(s) started at EL2");

	free(log);
	return found;
}

static int is_case(const struct dirent *file)
{
	return file->d_type == DT_REG;
}

/* Returns the number of cases, or -1. */
int module_load(struct dirent ***cases)
{
	char options[64];

	snprintf(options, sizeof(options), "mode=%s entered_at_el2=%d", mode, entered_at_el2());
	if (!insert_module(MODULE, options) || !mount_debugfs())
		return -1;
	return scandir(DEBUGFS "/" MODULE, cases, is_case, alphasort);
}

void module_unload(void)
{
	if (!remove_module(MODULE))
		perror("# cannot unload " MODULE);
}

static void follow(char *line)
{
	const char *verb = strsep(&line, " ");

	if (line && !strcmp(verb, "skipped")) {
		skip(line);
	} else if (line && !strcmp(verb, "log")) {
		const char *rule = strsep(&line, " ");

		expect_report(rule, line ?: "");
	} else if (line && !strcmp(verb, "count")) {
		expect_count(line);
	} else if (line && !strcmp(verb, "note")) {
		expect_line(line);
	} else {
		fail("%s", line ?: verb);
	}
}

void module_run(const char *name)
{
	char path[PATH_MAX], transcript[16384] = "", *rest = transcript;

	snprintf(path, sizeof(path), DEBUGFS "/" MODULE "/%s", name);
	check(read_file(path, transcript, sizeof(transcript)));
	while (rest && *rest)
		follow(strsep(&rest, "\n"));
}
