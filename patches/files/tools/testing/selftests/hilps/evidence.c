// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hold the kernel's log and the rules' counters against what a case expects.
 * Both must match exactly, so a case that expects nothing proves silence.
 */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common.h"

/* KERN_ERR, the lowest that reaches the console under "quiet". */
#define VISIBLE_LEVEL	3

static int kmsg;
static struct stats expected;

int find_stat(const struct stats *stats, const char *name)
{
	for (int i = 0; i < stats->count; i++)
		if (!strcmp(stats->lines[i].name, name))
			return i;
	fail("there is no counter named %s", name);
	return 0;
}

/* The calls come first, then the rules from "call" on, and then the total. */
void read_stats(struct stats *stats)
{
	char text[4096] = "", *rest = text, *line;

	check(read_file(SYSFS "stats", text, sizeof(text)));
	for (stats->count = 0; stats->count < MAX_STATS && (line = strsep(&rest, "\n"));) {
		struct counter *stat = &stats->lines[stats->count++];
		char extra;

		if (sscanf(line, "%31[a-z_] %llu%c", stat->name, &stat->value, &extra) != 2)
			fail("'%s' is not a name and a count", line);
	}
	stats->first_rule = find_stat(stats, "call");
}

/* The next message of the inner domain's, or NULL. */
static const char *next_report(void)
{
	static char record[2048];
	ssize_t length;

	while ((length = read(kmsg, record, sizeof(record) - 1)) > 0 || errno == EPIPE) {
		char *text;

		if (length < 0)
			continue;
		record[length] = '\0';
		*strchrnul(record, '\n') = '\0';
		text = strstr(record, ";hilps: ");
		if (!text)
			continue;
		check(atoi(record) <= VISIBLE_LEVEL);
		return text + 1;
	}
	return NULL;
}

bool evidence_init(void)
{
	kmsg = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	return kmsg >= 0;
}

void evidence_begin(void)
{
	lseek(kmsg, 0, SEEK_END);
	read_stats(&expected);
}

/* Only '*' and '?' are special in @pattern, since a caller ends in "[module]". */
void expect_line(const char *pattern)
{
	const char *report = next_report();
	char glob[512];

	snprintf(glob, sizeof(glob), "%s", pattern);
	for (char *bracket = glob; (bracket = strchr(bracket, '['));)
		*bracket = '?';

	if (!report || fnmatch(glob, report, 0))
		fail("the log has '%s', not '%s'", report ?: "", pattern);
}

void expect_count(const char *rule)
{
	expected.lines[find_stat(&expected, rule)].value++;
}

void expect_report(const char *rule, const char *pattern)
{
	expect_line(pattern);
	expect_count(rule);
}

/* One or more, and nothing after them. */
void expect_reports(const char *rule, const char *pattern)
{
	expect_report(rule, pattern);
	for (const char *line; (line = next_report()); expect_count(rule))
		if (fnmatch(pattern, line, 0))
			fail("the log also has '%s'", line);
}

void evidence_end(void)
{
	const char *report;
	struct stats now;

	while ((report = next_report()))
		fail("the log also has '%s'", report);

	read_stats(&now);
	for (int i = now.first_rule; i < now.count - 1; i++)
		if (now.lines[i].value != expected.lines[i].value)
			fail("the count for rule %s is %llu, not %llu", now.lines[i].name,
			     now.lines[i].value, expected.lines[i].value);
}
