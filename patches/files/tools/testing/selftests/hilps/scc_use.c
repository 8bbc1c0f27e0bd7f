// SPDX-License-Identifier: GPL-2.0-only
/* What an application can do with a sealed module. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

#include "scc.h"

#define GUESTS	4

static void instances_keep_their_own_state(void)
{
	int one = register_subject(0), other = register_subject(0);

	check(ask(one, "count_calls", 0, 0) == 1 && ask(one, "count_calls", 0, 0) == 2);
	check(ask(other, "count_calls", 0, 0) == 1);
	close(one);
	close(other);
}

static void in_and_out(void)
{
	enum { SIZE = 3 * PAGE + 5 };
	static u8 in[SIZE], out[SIZE + 1];
	struct hilps_scc_invocation call = CALL("reverse", INPUT(in, SIZE), OUTPUT(out, SIZE));
	int scc = register_subject(0), wrong = 0;

	for (size_t i = 0; i < SIZE; i++)
		in[i] = i % 251;
	out[SIZE] = 0xa5;
	check(!invoke(scc, &call) && call.result == SIZE && call.params[1].size == SIZE);
	for (size_t i = 0; i < SIZE; i++)
		wrong += out[i] != in[SIZE - 1 - i];
	check(!wrong && out[SIZE] == 0xa5);
	close(scc);
}

static void shared_only_while_invoked(void)
{
	u64 *memory = map_pages(2);
	struct hilps_scc_invocation call = CALL("load_shared", WORDS(PAGE, 0),
						SHARED(memory, 2 * PAGE));
	int scc = register_subject(0);

	memory[PAGE_WORDS] = 77;
	check(!invoke(scc, &call) && call.result == 77);
	check(try(scc, "crash", LOAD_FROM, HILPS_SCC_SHARE(1)) == -ENOTRECOVERABLE);
	close(scc);
}

static void handler(void)
{
	static u64 message[HILPS_SCC_MAX_MESSAGE / sizeof(u64)];
	struct hilps_scc_invocation call = CALL("ask", WORDS(30, sizeof(u64)));
	int scc = register_subject(0);

	call.message = (uintptr_t)message;
	check(invoke(scc, &call) == HILPS_SCC_CALLS_HANDLER);
	check(call.result == 7 && call.message_size == sizeof(u64) && *message == 30);
	check(try(scc, "count_calls", 0, 0) == -EBUSY);

	*message = 40;
	call.result = 2;
	check(!ioctl(scc, HILPS_IOC_RESUME, &call) && call.result == 42);
	check(ioctl(scc, HILPS_IOC_RESUME, &call) && errno == EBUSY);
	close(scc);
}

static void random_bytes(void)
{
	int one = register_subject(0), other = register_subject(0);
	u64 first = ask(one, "random", 0, 0);

	check(first != ask(one, "random", 0, 0) && first != ask(other, "random", 0, 0));
	close(one);
	close(other);
}

static void *present;

static void *attend(void *number)
{
	int scc = register_subject(0), status;
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET((long)number % sysconf(_SC_NPROCESSORS_ONLN), &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	status = invoke(scc, &CALL("meet", WORDS((long)number, GUESTS), SHARED(present, PAGE)));
	close(scc);
	return (void *)(long)status;
}

/* None returns until all are running. With too few CPUs, that takes preemption. */
static void several_at_once(void)
{
	pthread_t threads[GUESTS];
	void *status;

	present = map_pages(1);
	for (long i = 0; i < GUESTS; i++)
		check(!pthread_create(&threads[i], NULL, attend, (void *)i));
	for (int i = 0; i < GUESTS; i++)
		check(!pthread_join(threads[i], &status) && !status);
}

static void arrive(int signal)
{
	if (*(volatile u8 *)present)
		((volatile u8 *)present)[1] = 1;
}

/* The module waits for what only a signal's handler in the same thread will do. */
static void interrupts_and_signals(void)
{
	const struct itimerval often = { { 0, 10000 }, { 0, 10000 } }, never = {};
	int scc = register_subject(0);

	present = map_pages(1);
	signal(SIGALRM, arrive);
	setitimer(ITIMER_REAL, &often, NULL);
	check(!invoke(scc, &CALL("meet", WORDS(0, 2), SHARED(present, PAGE))));
	setitimer(ITIMER_REAL, &never, NULL);
	close(scc);
}

const struct scc_case use_cases[] = {
	{ "use.instances",		instances_keep_their_own_state },
	{ "use.in_and_out",		in_and_out },
	{ "use.shared",			shared_only_while_invoked },
	{ "use.handler",		handler },
	{ "use.random_bytes",		random_bytes },
	{ "use.several_at_once",	several_at_once },
	{ "use.interrupts_and_signals",	interrupts_and_signals },
	{}
};
