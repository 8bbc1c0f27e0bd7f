// SPDX-License-Identifier: GPL-2.0-only
/*
 * Use everything that changes kernel text, all at once and while CPUs come and
 * go. Each use must work, break no rule, and leave no memory behind.
 *
 * Usage: churn [ROUNDS]
 */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/sysinfo.h>

#include "churn.h"

#define DEFAULT_ROUNDS	20
#define WARM_UP_ROUNDS	3
#define EXPEDITED	"/sys/kernel/rcu_expedited"

struct job {
	const char *name;
	void (*round)(int round);
	pthread_t thread;
	int passed;
};

static pthread_barrier_t barrier;
static atomic_bool stop;
static int nr_rounds, nr_cpus;

/* It fails to load unless its static key, its kprobes and its direct call all work. */
static void module_round(int round)
{
	if (!insert_module("hilps_churn", "") || !remove_module("hilps_churn"))
		fail("round %d: %m; see the kernel's log", round);
}

/* One CPU is away at a time, so that the other jobs also meet each one's absence. */
static void hotplug_round(int round)
{
	int cpu = 1 + round % (nr_cpus - 1);

	check(set_online(cpu, false));
	check(get_nprocs() == nr_cpus - 1);
	check(set_online(cpu, true));
	check(get_nprocs() == nr_cpus);
}

static struct job jobs[] = {
	{ "module",	module_round },
	{ "tracer",	tracer_round },
	{ "bpf",	bpf_round },
	{ "hotplug",	hotplug_round },
};

/* The jobs start each round together, and all stop at the first failure. */
static void *work(void *job_)
{
	struct job *job = job_;

	current = job->name;
	for (job->passed = 0; job->passed < nr_rounds && !stop; job->passed += !failed) {
		pthread_barrier_wait(&barrier);
		job->round(job->passed);
		if (failed)
			stop = true;
		pthread_barrier_wait(&barrier);
	}
	return NULL;
}

static void run_rounds(int count)
{
	nr_rounds = count;
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++)
		if (pthread_create(&jobs[i].thread, NULL, work, &jobs[i]))
			ksft_exit_fail_msg("cannot start a thread\n");
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++)
		pthread_join(jobs[i].thread, NULL);
}

static void finish(const char *name, void (*last_check)(void))
{
	current = name;
	last_check();
	ksft_test_result(!failed, "churn.%s\n", name);
	failed = false;
}

int main(int argc, char **argv)
{
	int rounds = argc > 1 ? atoi(argv[1]) : DEFAULT_ROUNDS;
	char expedited[8] = "0";

	begin_tests();
	nr_cpus = get_nprocs();
	if (rounds < 1)
		ksft_exit_fail_msg("usage: churn [ROUNDS]\n");
	if (nr_cpus < 2)
		ksft_exit_skip("needs a second CPU\n");
	ksft_set_plan(ARRAY_SIZE(jobs) + 2);
	pthread_barrier_init(&barrier, NULL, ARRAY_SIZE(jobs));

	/* Most of a round would be spent waiting for grace periods. */
	current = "set_up";
	check(read_file(EXPEDITED, expedited, sizeof(expedited)) && write_file(EXPEDITED, "1"));
	evidence_begin();
	tracer_set_up();

	run_rounds(WARM_UP_ROUNDS);
	memory_begin();
	run_rounds(rounds);

	ksft_print_msg("mode %s, %d rounds on %d CPUs\n", mode, rounds, nr_cpus);
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++)
		ksft_test_result(jobs[i].passed == rounds, "churn.%s\n", jobs[i].name);
	finish("no_leak", memory_end);
	tracer_tear_down();
	finish("no_refusal", evidence_end);

	write_file(EXPEDITED, expedited);
	ksft_finished();
}
