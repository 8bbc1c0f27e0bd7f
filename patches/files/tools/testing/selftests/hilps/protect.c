// SPDX-License-Identifier: GPL-2.0-only
/*
 * Show that a protected process works as a plain one does, and that what succeeds against
 * the plain one fails against it. This adapts "subject" for the device that it runs on.
 *
 * Usage: protect [PREFIX]	runs only the cases whose names start with PREFIX
 */
#include <signal.h>

#include "protect.h"

static const struct protect_case *const suites[] = {
	scene_cases, secret_cases, paging_cases, tracer_cases, start_cases,
};

static void run(const struct protect_case *c, bool is_protected)
{
	char name[64];

	snprintf(name, sizeof(name), "%s%s", c->name, is_protected ? "" : ".control");
	current = name;
	protected = is_protected;

	evidence_begin();
	c->run();
	evidence_end();
	report(name);
}

static int visit_cases(const char *prefix, void (*visit)(const struct protect_case *, bool))
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(suites); i++) {
		for (const struct protect_case *c = suites[i]; c->name; c++) {
			if (strncmp(c->name, prefix, strlen(prefix)))
				continue;
			for (int pass = c->runs == NO_CONTROL; pass < 2; pass++, count++)
				if (visit)
					visit(c, pass);
		}
	}
	return count;
}

int main(int argc, char **argv)
{
	char folder[] = "/tmp/hilps-protect-XXXXXX";
	const char *prefix = argc > 1 ? argv[1] : "";

	begin_tests();
	if (access(SYSFS "public_key", F_OK))
		ksft_exit_skip("needs CONFIG_HILPS_PROTECT\n");
	if (!visit_cases(prefix, NULL))
		ksft_exit_fail_msg("no case starts with '%s'\n", prefix);

	begin_prying(folder, "subject", PLAIN);
	if (shell("hilps-protect adapt -s signer -d " SYSFS "public_key " PLAIN " " PROTECTED))
		ksft_exit_fail_msg("cannot adapt the subject\n");
	signal(SIGPIPE, SIG_IGN);
	ksft_set_plan(visit_cases(prefix, NULL));
	visit_cases(prefix, run);
	end_prying(folder);
	ksft_finished();
}
