// SPDX-License-Identifier: GPL-2.0-only
/* /sys/kernel/hilps */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "isolation.h"

static bool booted_with(const char *option)
{
	char line[4096] = "", *rest = line, *word;

	check(read_file("/proc/cmdline", line, sizeof(line)));
	while ((word = strsep(&rest, " ")))
		if (!strcmp(word, option))
			return true;
	return false;
}

static void mode_was_asked_for(void)
{
	check(!strcmp(mode, "enforce") ||
	      (!strcmp(mode, "audit") && booted_with("hilps=audit")) ||
	      (!strcmp(mode, "off") && booted_with("hilps=off")));
}

static void switch_was_asked_for(void)
{
	char name[16] = "";

	check(read_file(SYSFS "switch", name, sizeof(name)));
	check(!strcmp(name, booted_with("hilps.switch=tlbi") ? "tlbi" : "asid"));
}

static void read_only(void)
{
	check(open(SYSFS "mode", O_WRONLY) < 0);
	check(open(SYSFS "switch", O_WRONLY) < 0);
	check(open(SYSFS "stats", O_WRONLY) < 0);
	check(open(SYSFS "events", O_WRONLY) < 0);
}

static void calls_is_the_sum(void)
{
	unsigned long long sum = 0;
	struct stats stats;

	read_stats(&stats);
	for (int i = 0; i < stats.first_rule; i++)
		sum += stats.lines[i].value;
	check(find_stat(&stats, "calls") == stats.count - 1);
	check(stats.lines[stats.count - 1].value == sum);
}

static void locked_down_once(void)
{
	struct stats stats;

	read_stats(&stats);
	check(stats.lines[find_stat(&stats, "lock_down")].value == 1);
	check(stats.lines[find_stat(&stats, "seal")].value == 1);
}

static void fork_is_counted(void)
{
	static const char *const names[] = { "set_entry", "switch_mm", "calls" };
	struct stats before, after;
	pid_t child;

	read_stats(&before);
	child = fork();
	if (!child)
		_exit(EXIT_SUCCESS);
	check(child > 0 && waitpid(child, NULL, 0) == child);
	read_stats(&after);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		int line = find_stat(&after, names[i]);

		if (after.lines[line].value <= before.lines[line].value)
			fail("%s did not rise", names[i]);
	}
}

const struct user_case sysfs_cases[] = {
	{ "sysfs.mode",			mode_was_asked_for },
	{ "sysfs.switch",		switch_was_asked_for },
	{ "sysfs.read_only",		read_only },
	{ "sysfs.calls_is_the_sum",	calls_is_the_sum },
	{ "sysfs.locked_down_once",	locked_down_once },
	{ "sysfs.fork_is_counted",	fork_is_counted },
	{}
};
