// SPDX-License-Identifier: GPL-2.0-only
/* The subject checks these itself. Each case is named after its scene. */
#include "protect.h"

#define CROWD	100

static void play(int expected)
{
	char name[64];
	int status;

	check(sscanf(current, "%*[^.].%63[^.]", name) == 1);
	status = wait_for(launch_subject((char *[]){ name, NULL }, -1, -1));
	if (status != expected)
		fail("its status is %#x, not %#x", status, expected);
}

static void works(void)
{
	play(0);
}

/* The control says which of its checks is false. */
static void only_if_protected(void)
{
	play(protected ? 0 : W_EXITCODE(EXIT_FAILURE, 0));
}

static void fresh_random_bytes(void)
{
	char bytes[2][16];
	int ends[2];

	check(!pipe(ends));
	for (int i = 0; i < 2; i++)
		check(!wait_for(launch_subject((char *[]){ "print_random", NULL }, -1, ends[1])));
	close(ends[1]);
	check(read(ends[0], bytes, sizeof(bytes)) == sizeof(bytes));
	check(memcmp(bytes[0], bytes[1], 8) && memcmp(bytes[0] + 8, bytes[1] + 8, 8));
	close(ends[0]);
}

static void crowd(void)
{
	struct puppet puppets[CROWD];

	for (int i = 0; i < CROWD; i++)
		puppets[i] = puppet_start(1);
	for (int i = 0; i < CROWD; i++)
		puppet_end(&puppets[i]);
}

const struct protect_case scene_cases[] = {
	{ "memory.anonymous",		works },
	{ "memory.remap",		works },
	{ "memory.heap",		works },
	{ "memory.private_file",	works },
	{ "memory.shared_file",		works },
	{ "memory.shared_with_child",	works },
	{ "memory.shared_zero_page",	works },
	{ "memory.generated_code",	works },
	{ "memory.large",		works },
	{ "memory.failed_calls",	works },
	{ "memory.replaced_under_a_reader", works },
	{ "memory.no_foreign_code",	only_if_protected },
	{ "io.pipes",			works },
	{ "io.bad_pointers",		works },
	{ "io.passed_descriptor",	works },
	{ "io.tcp_and_epoll",		works },
	{ "io.many_messages",		works },
	{ "io.pseudo_terminal",		works },
	{ "io.lengths_do_not_grow",	only_if_protected },
	{ "io.unknown_calls",		only_if_protected },
	{ "signal.handler_and_mask",	works },
	{ "signal.alternate_stack",	works },
	{ "signal.mended_fault",	works },
	{ "signal.fatal_faults",	works },
	{ "signal.interrupted_sums",	works },
	{ "signal.restarted_calls",	works },
	{ "signal.stopped_sleep",	works },
	{ "signal.fork_under_timer",	works },
	{ "signal.frames_stay_private",	only_if_protected },
	{ "signal.frames_stay_on_stack", only_if_protected },
	{ "task.threads",		works },
	{ "task.robust_futexes",	works },
	{ "task.futex_operations",	works },
	{ "task.copy_on_write",		works },
	{ "task.fork_beside_threads",	works },
	{ "task.spawn",			works },
	{ "task.exec_self",		works },
	{ "task.crowd",			crowd, NO_CONTROL },
	{ "start.no_vdso",		only_if_protected },
	{ "start.fresh_random_bytes",	fresh_random_bytes },
	{}
};
