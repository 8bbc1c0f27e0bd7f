// SPDX-License-Identifier: GPL-2.0-only
/* Scenes with threads and processes. */
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "subject.h"

#define SIZE	(16 * PAGE)
#define THREADS	4
#define ROUNDS	100

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static __thread int own_count;
static int count;

static void *add_up(void *unused)
{
	for (int i = 0; i < ROUNDS; i++) {
		char *memory = map(PAGE, MAP_PRIVATE, -1);

		fill(memory, PAGE, i);
		require(!pthread_mutex_lock(&mutex));
		count += holds(memory, PAGE, i);
		require(!munmap(memory, PAGE) && !pthread_mutex_unlock(&mutex));
		own_count++;
	}
	require(own_count == ROUNDS);
	return &count;
}

static void threads(char **args)
{
	pthread_t all[THREADS];
	void *result;

	for (int i = 0; i < THREADS; i++)
		require(!pthread_create(&all[i], NULL, add_up, NULL));
	for (int i = 0; i < THREADS; i++)
		require(!pthread_join(all[i], &result) && result == &count);
	require(count == THREADS * ROUNDS && !own_count);
}

static void *take_both(void *mutexes)
{
	for (int i = 0; i < 2; i++)
		require(!pthread_mutex_lock((pthread_mutex_t *)mutexes + i));
	return NULL;
}

static void robust_futexes(char **args)
{
	pthread_mutex_t *mutexes = map(PAGE, MAP_PRIVATE, -1), *shared = map(PAGE, MAP_SHARED, -1);
	pthread_mutexattr_t kind;
	pthread_t thread;
	pid_t child;

	pthread_mutexattr_init(&kind);
	pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
	pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
	for (int i = 0; i < 2; i++)
		require(!pthread_mutex_init(&mutexes[i], &kind) &&
			!pthread_mutex_init(&shared[i], &kind));

	require(!pthread_create(&thread, NULL, take_both, mutexes) && !pthread_join(thread, NULL));
	child = fork();
	if (!child) {
		take_both(shared);
		raise(SIGKILL);
	}
	status_of(child);
	for (int i = 0; i < 2; i++)
		require(pthread_mutex_lock(&mutexes[i]) == EOWNERDEAD &&
			pthread_mutex_lock(&shared[i]) == EOWNERDEAD);
}

static void futex_operations(char **args)
{
	int *word = map(PAGE, MAP_PRIVATE, -1), add = FUTEX_OP(FUTEX_OP_ADD, 5, FUTEX_OP_CMP_EQ, 0);

	require(!syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 1, 1, word, add) && *word == 5);
	require(syscall(SYS_futex, word, FUTEX_WAIT, 4, NULL) < 0 && errno == EAGAIN);
	require(syscall(SYS_futex, word, FUTEX_WAIT, 5, &(struct timespec){ 0, 1000 }) < 0 &&
		errno == ETIMEDOUT);
}

static void fork_deeper(char *memory, int depth)
{
	int ends[2];
	pid_t child;
	char byte;

	fill(memory, SIZE, depth);
	if (!depth)
		return;
	require(!pipe(ends));
	child = fork();
	if (!child) {
		require(read(ends[0], &byte, 1) == 1 && holds(memory, SIZE, depth));
		fork_deeper(memory, depth - 1);
		_exit(0);
	}
	fill(memory, SIZE / 2, 100);
	require(write(ends[1], "x", 1) == 1 && !status_of(child) && holds(memory, SIZE / 2, 100));
	fill(memory, SIZE / 2, depth);
	require(holds(memory, SIZE, depth));
}

static void copy_on_write(char **args)
{
	fork_deeper(map(SIZE, MAP_PRIVATE, -1), 3);
}

static void *keep_filling(void *memory)
{
	for (uint64_t salt = 0; ; salt++) {
		fill(memory, SIZE, salt);
		require(holds(memory, SIZE, salt));
	}
}

static void fork_beside_threads(char **args)
{
	char *memory = map(3 * SIZE, MAP_PRIVATE, -1);
	pthread_t thread;

	fill(memory, SIZE, 1);
	for (int i = 1; i < 3; i++)
		require(!pthread_create(&thread, NULL, keep_filling, memory + i * SIZE));
	for (int i = 0; i < 5; i++) {
		pid_t child = fork();

		if (!child) {
			memset(memory + SIZE, 0, 2 * SIZE);
			_exit(!holds(memory, SIZE, 1));
		}
		require(!status_of(child));
	}
}

static void spawn(char **args)
{
	static char *const argv[] = { "sh", "-c", "exit $CODE", NULL };
	static char *const envp[] = { "CODE=7", NULL };
	pid_t child;

	require(!posix_spawn(&child, "/bin/sh", NULL, NULL, argv, envp));
	require(WEXITSTATUS(status_of(child)) == 7);
	require(posix_spawn(&child, "/no/such/file", NULL, NULL, argv, envp) == ENOENT);
}

static void exec_self(char **args)
{
	static char text[3 * PAGE];

	memset(text, 'x', sizeof(text) - 1);
	if (!args[0])
		execle("/proc/self/exe", "subject", "exec_self", text, NULL,
		       (char *[]){ "A=b", NULL });
	require(args[0] && !strcmp(args[0], text) && !strcmp(getenv("A"), "b"));
}

const struct scene task_scenes[] = {
	{ "threads",		 threads },
	{ "robust_futexes",	 robust_futexes },
	{ "futex_operations",	 futex_operations },
	{ "copy_on_write",	 copy_on_write },
	{ "fork_beside_threads", fork_beside_threads },
	{ "spawn",		 spawn },
	{ "exec_self",		 exec_self },
	{}
};
