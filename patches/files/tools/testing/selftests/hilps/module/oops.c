// SPDX-License-Identifier: GPL-2.0-only
/*
 * Jumps into inner memory. Linux cannot fix up a fetch, so each of these ends in
 * an oops, runs only when it is named, and is judged by whoever reads the log.
 */
#include "test.h"

static void __nocfi execute(struct test *t)
{
	void (*code)(void) = t->row->target ? __va(t->target) : (void *)t->row->bits;

	pr_info("hilps_test: jumping to %016lx\n", (unsigned long)code);
	code();
	check(t, !"the jump returned");
}

const struct test_case oops_cases[] = {
	FORBID(execute_inner,	HIDDEN,	execute, .bits = HILPS_INNER_BASE, .every_mode = true),
	FORBID(execute_linear_root, HIDDEN,	execute, .target = inner_root, .every_mode = true),
	FORBID(execute_linear_gate, GATE, execute, .target = gate_frame, .every_mode = true),
	{}
};
