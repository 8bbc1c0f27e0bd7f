// SPDX-License-Identifier: GPL-2.0-only
/* Modules and applications that go wrong. A bystander must go on, and scc.c counts the frames. */
#include <signal.h>
#include <string.h>

#include "scc.h"

/* It has ended at once, and given all back, though it is still open. */
static void check_ends(int error, u32 timeout_ms, struct hilps_scc_invocation *call)
{
	int bystander = register_subject(0), scc;
	long unmapped;

	check(ask(bystander, "count_calls", 0, 0) == 1);
	close(register_subject(0));
	unmapped = spy(SPY_COUNT_UNMAPPED, 0, 0);
	scc = register_file(SUBJECT, 0, timeout_ms);
	check(spy(SPY_COUNT_UNMAPPED, 0, 0) > unmapped);

	check(invoke(scc, call) == error && try(scc, "count_calls", 0, 0) == -ESHUTDOWN);
	check(spy(SPY_COUNT_UNMAPPED, 0, 0) == unmapped);
	check(ask(bystander, "count_calls", 0, 0) == 2);
	close(scc);
	close(bystander);
}

static void check_crashes(enum crash how, u64 address)
{
	check_ends(-ENOTRECOVERABLE, 0, &CALL("crash", WORDS(how, address)));
}

static void wild_accesses(void)
{
	check_crashes(LOAD_FROM, 0);
	check_crashes(LOAD_FROM, HILPS_INNER_BASE);
	check_crashes(STORE_TO, (uintptr_t)map_pages(1));
	check_crashes(STORE_TO, HILPS_SCC_IMAGE);
	check_crashes(JUMP_TO, HILPS_SCC_MESSAGE);
	check_crashes(JUMP_TO, HILPS_SCC_IMAGE - PAGE);
	check_crashes(OVERFLOW_STACK, 0);
	check_ends(-ENOTRECOVERABLE, 0,
		   &CALL("load_shared", WORDS(PAGE, 0), SHARED(map_pages(2), PAGE)));
}

static void wild_instructions(void)
{
	check_crashes(RUN_UNDEFINED, 0);
	check_crashes(READ_TTBR, 0);
	check_crashes(CALL_LINUX, 0);
}

static void long_message(void)
{
	check_ends(-ENOTRECOVERABLE, 0, &CALL("ask", WORDS(0, HILPS_SCC_MAX_MESSAGE + 1)));
}

static void endless_loop(void)
{
	check_ends(-ETIMEDOUT, 50, &CALL("spin", WORDS(0, 0)));
}

static void kill_once_it_has(void (*begun)(int scc, u8 *present))
{
	volatile u8 *present = map_pages(1);
	int status = 0;
	pid_t child;

	fflush(stdout);
	child = fork();
	if (!child) {
		begun(register_subject(0), (u8 *)present);
		_exit(EXIT_FAILURE);
	}
	while (!*present && !waitpid(child, &status, WNOHANG))
		usleep(1000);
	check(*present && !kill(child, SIGKILL));
	check(waitpid(child, &status, 0) == child && status == SIGKILL);
}

static void wait_in_module(int scc, u8 *present)
{
	invoke(scc, &CALL("meet", WORDS(0, 2), SHARED(present, PAGE)));
}

static void wait_in_handler(int scc, u8 *present)
{
	if (try(scc, "ask", 0, 0) == HILPS_SCC_CALLS_HANDLER) {
		*present = 1;
		pause();
	}
}

static void killed_application(void)
{
	kill_once_it_has(wait_in_module);
	kill_once_it_has(wait_in_handler);
}

/* Another process that has the module finds it ended, and not busy for ever. */
static void killed_sharer(void)
{
	int scc = register_subject(0), status;
	pid_t child;

	fflush(stdout);
	child = fork();
	if (!child)
		_exit(try(scc, "ask", 0, 0));
	check(waitpid(child, &status, 0) == child);
	check(WEXITSTATUS(status) == HILPS_SCC_CALLS_HANDLER);
	check(try(scc, "count_calls", 0, 0) == -ESHUTDOWN);
	close(scc);
}

/* Adds up the numbers that follow @name in a file of /proc. */
static long sum_of(const char *path, const char *name)
{
	FILE *file;
	char word[64];
	long sum = 0, number;

	check(write_file("/proc/sys/vm/stat_refresh", "1") || errno == ENOENT);
	file = fopen(path, "r");
	while (fscanf(file, "%63s", word) == 1)
		if (!strcmp(word, name) && fscanf(file, "%ld", &number) == 1)
			sum += number;
	fclose(file);
	return sum;
}

static long pinned_pages(void)
{
	return sum_of("/proc/vmstat", "nr_foll_pin_acquired") -
	       sum_of("/proc/vmstat", "nr_foll_pin_released");
}

/* Those on each CPU's own list too. */
static long free_pages(void)
{
	return sum_of("/proc/vmstat", "nr_free_pages") + sum_of("/proc/zoneinfo", "count:");
}

/* Each round has 160 pages of each kind: in the window, evicted, and shared. */
static void ordinary_memory(void)
{
	enum { ROUNDS = 8, SIZE = TABLE_PAGES * PAGE };
	char *memory = memset(map_pages(TABLE_PAGES), 0, SIZE);
	long pinned = pinned_pages(), before = free_pages();

	for (int i = 0; i < ROUNDS; i++) {
		int scc = register_subject(HILPS_SCC_MIN_SHARE), error;

		if (scc < 0)
			return;
		for (u64 page = 0; page < TABLE_PAGES; page++)
			ask(scc, "store", page, 1);
		check(!invoke(scc, &CALL("count_calls", INPUT(memory, SIZE))));
		error = invoke(scc, &CALL("load_shared", WORDS(i % 2 * SIZE, 0),
					  SHARED(memory, SIZE)));
		check(error == (i % 2 ? -ENOTRECOVERABLE : 0));
		close(scc);
	}
	check(pinned_pages() == pinned && before - free_pages() < ROUNDS * TABLE_PAGES / 2);
}

const struct scc_case harm_cases[] = {
	{ "harm.wild_accesses",		wild_accesses },
	{ "harm.wild_instructions",	wild_instructions },
	{ "harm.long_message",		long_message },
	{ "harm.endless_loop",		endless_loop },
	{ "harm.killed_application",	killed_application },
	{ "harm.killed_sharer",		killed_sharer },
	{ "harm.ordinary_memory",	ordinary_memory },
	{}
};
