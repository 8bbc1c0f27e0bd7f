// SPDX-License-Identifier: GPL-2.0-only
/*
 * Show that a sealed module works, keeps its secrets, and harms nothing. This seals
 * "scc_subject" for the device that it runs on.
 *
 * Usage: scc [PREFIX]	runs only the cases whose names start with PREFIX
 */
#include <string.h>

#include "scc.h"

static const struct scc_case *const suites[] = {
	use_cases, refusal_cases, secret_cases, harm_cases, pager_cases,
};

/* Whatever it has done, every frame must be back once its modules have gone. */
static void run(const struct scc_case *c)
{
	long unmapped;

	current = c->name;
	unmapped = spy(SPY_COUNT_UNMAPPED, 0, 0);
	evidence_begin();
	c->run();
	evidence_end();
	check(spy(SPY_COUNT_UNMAPPED, 0, 0) == unmapped);
	report(c->name);
}

static int visit_cases(const char *prefix, void (*visit)(const struct scc_case *))
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(suites); i++) {
		for (const struct scc_case *c = suites[i]; c->name; c++) {
			if (strncmp(c->name, prefix, strlen(prefix)))
				continue;
			count++;
			if (visit)
				visit(c);
		}
	}
	return count;
}

int main(int argc, char **argv)
{
	char folder[] = "/tmp/hilps-scc-XXXXXX";
	const char *prefix = argc > 1 ? argv[1] : "";

	begin_tests();
	if (access("/dev/" HILPS_SCC_DEVICE, F_OK))
		ksft_exit_skip("needs CONFIG_HILPS_SCC\n");
	if (!visit_cases(prefix, NULL))
		ksft_exit_fail_msg("no case starts with '%s'\n", prefix);

	begin_prying(folder, "scc_subject", "subject");
	if (shell(SEAL " -s signer -i first subject " SUBJECT))
		ksft_exit_fail_msg("cannot seal scc_subject\n");
	ksft_set_plan(visit_cases(prefix, NULL));
	visit_cases(prefix, run);
	end_prying(folder);
	ksft_finished();
}
