// SPDX-License-Identifier: GPL-2.0-only
/*
 * Show that the watch service's rules hold, or with hilps=audit or hilps=off, that
 * the same acts succeed without it. It replaces the policy, and puts it back.
 *
 * Usage: watch [PREFIX]	runs only the cases whose names start with PREFIX
 *
 * The lock lasts until reboot, so "watch lock." has to be asked for.
 */
#include <string.h>

#include "watch.h"

static const struct watch_case *const suites[] = {
	rule_cases, compat_cases, uring_cases, guard_cases, log_cases, lock_cases,
};

static bool is_chosen(const struct watch_case *c, const char *prefix)
{
	return !strncmp(c->name, prefix, strlen(prefix)) &&
	       (*prefix || strncmp(c->name, "lock.", 5));
}

static void run(const struct watch_case *c)
{
	current = c->name;

	evidence_begin();
	policy("%s", "");
	new_records();
	c->run();
	evidence_end();
	report(c->name);
}

static int visit_cases(const char *prefix, void (*visit)(const struct watch_case *))
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(suites); i++) {
		for (const struct watch_case *c = suites[i]; c->name; c++) {
			count += is_chosen(c, prefix);
			if (visit && is_chosen(c, prefix))
				visit(c);
		}
	}
	return count;
}

int main(int argc, char **argv)
{
	char folder[] = "/tmp/hilps-watch-XXXXXX";
	const char *prefix = argc > 1 ? argv[1] : "";

	begin_tests();
	if (access("/dev/hilps", F_OK))
		ksft_exit_skip("needs CONFIG_HILPS_WATCH\n");
	if (shell("hilpsctl --help >/dev/null"))
		ksft_exit_skip("needs hilpsctl\n");
	if (!shell("hilpsctl policy show | grep -q '# locked'"))
		ksft_exit_skip("the policy is locked\n");
	if (!visit_cases(prefix, NULL))
		ksft_exit_fail_msg("no case starts with '%s'\n", prefix);
	if (!mkdtemp(folder) || chdir(folder) || shell("hilpsctl policy show >saved"))
		ksft_exit_fail_msg("cannot save the policy: %m\n");

	ksft_set_plan(visit_cases(prefix, NULL));
	ksft_print_msg("mode %s\n", mode);
	visit_cases(prefix, run);
	shell("hilpsctl policy load saved 2>/dev/null; rm -r %s", folder);
	ksft_finished();
}
