// SPDX-License-Identifier: GPL-2.0-only
/* Scenes with signals. */
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

#include "subject.h"

#define STACK_SIZE	(16 * PAGE)

static int caught, wake_fd;
static siginfo_t last;
static char *frame;

static void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
	struct sigaction action = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags };

	require(!sigaction(number, &action, NULL));
}

static int times_caught(void)
{
	return __atomic_load_n(&caught, __ATOMIC_SEQ_CST);
}

static void note(int number, siginfo_t *info, void *context)
{
	asm volatile("movi v0.2d, #0; movi v16.2d, #0; cmp xzr, xzr" : : : "v0", "v16", "cc");
	last = *info;
	frame = __builtin_frame_address(0);
	__atomic_add_fetch(&caught, 1, __ATOMIC_SEQ_CST);
}

static void tick(int interval)
{
	struct itimerval timer = { { 0, interval }, { 0, interval } };

	require(!setitimer(ITIMER_REAL, &timer, NULL));
}

static void handler_and_mask(char **args)
{
	struct sigaction old;
	sigset_t set;

	handle(SIGUSR1, note, 0);
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	require(!sigprocmask(SIG_BLOCK, &set, NULL));
	require(!sigqueue(getpid(), SIGUSR1, (union sigval){ 77 }) && !times_caught());
	require(!sigprocmask(SIG_UNBLOCK, &set, NULL) && times_caught() == 1);
	require(last.si_pid == getpid() && last.si_int == 77);
	require(!raise(SIGUSR1) && times_caught() == 2);
	require(!sigaction(SIGUSR1, NULL, &old) && old.sa_sigaction == note);
}

static void alternate_stack(char **args)
{
	char *stack = map(STACK_SIZE, MAP_PRIVATE, -1);

	require(!sigaltstack(&(stack_t){ stack, 0, STACK_SIZE }, NULL));
	handle(SIGUSR1, note, SA_ONSTACK);
	handle(SIGUSR2, note, 0);
	require(!raise(SIGUSR1) && times_caught() && (size_t)(frame - stack) < STACK_SIZE);
	require(!raise(SIGUSR2) && times_caught() && (size_t)(frame - stack) >= STACK_SIZE);
}

static void nest(int number, siginfo_t *info, void *context)
{
	if (++caught == 8)
		_exit(EXIT_SUCCESS);
	raise(number);
}

/* There is memory below the stack, for Linux to run into. */
static int nest_on_stack(size_t size, int flags)
{
	char *top = map(2 * STACK_SIZE, flags, -1) + 2 * STACK_SIZE;
	pid_t child = fork();

	if (!child) {
		require(!sigaltstack(&(stack_t){ top - size, 0, size }, NULL));
		handle(SIGUSR1, nest, SA_ONSTACK | SA_NODEFER);
		_exit(!raise(SIGUSR1));
	}
	return status_of(child);
}

static void frames_stay_private(char **args)
{
	require(!nest_on_stack(2 * STACK_SIZE, MAP_PRIVATE));
	require(WTERMSIG(nest_on_stack(2 * STACK_SIZE, MAP_SHARED)) == SIGSEGV);
}

static void frames_stay_on_stack(char **args)
{
	require(WTERMSIG(nest_on_stack(3 * PAGE, MAP_PRIVATE)) == SIGSEGV);
}

static void mend(int number, siginfo_t *info, void *context)
{
	note(number, info, context);
	mprotect((void *)((uintptr_t)info->si_addr & -PAGE), PAGE, PROT_READ | PROT_WRITE);
}

static void mended_fault(char **args)
{
	char *memory = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	handle(SIGSEGV, mend, 0);
	__atomic_store_n(&memory[123], 1, __ATOMIC_SEQ_CST);
	require(times_caught() == 1 && memory[123] == 1);
	require(last.si_code == SEGV_ACCERR && last.si_addr == &memory[123]);
}

static void fatal_faults(char **args)
{
	char *gone = map(PAGE, MAP_PRIVATE, -1);
	pid_t child;

	require(!munmap(gone, PAGE));
	child = fork();
	if (!child)
		_exit(*gone);
	require(WTERMSIG(status_of(child)) == SIGSEGV);

	child = fork();
	if (!child)
		asm volatile(".inst 0");
	require(WTERMSIG(status_of(child)) == SIGILL);
}

static void interrupted_sums(char **args)
{
	uint64_t rounds = 0;
	double sum = 0;

	handle(SIGALRM, note, 0);
	tick(10000);
	for (; times_caught() < 20; rounds++)
		sum += 0.5;
	require(sum == rounds / 2.0);
}

static void wake_third_time(int number, siginfo_t *info, void *context)
{
	if (++caught == 3)
		require(write(wake_fd, "x", 1) == 1);
}

static void restarted_calls(char **args)
{
	struct timespec left = {};
	int ends[2];
	char byte;

	require(!pipe(ends));
	wake_fd = ends[1];
	handle(SIGALRM, wake_third_time, SA_RESTART);
	tick(20000);
	require(read(ends[0], &byte, 1) == 1 && byte == 'x');

	handle(SIGALRM, note, 0);
	require(read(ends[0], &byte, 1) < 0 && errno == EINTR);
	require(nanosleep(&(struct timespec){ 1000 }, &left) && errno == EINTR && left.tv_sec);
}

/* With no handler, Linux goes on from a restart block. */
static void stopped_sleep(char **args)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(!!nanosleep(&(struct timespec){ 0, 400000000 }, NULL));
	usleep(100000);
	require(!kill(child, SIGSTOP) && waitpid(child, &status, WUNTRACED) == child);
	require(!status || (!kill(child, SIGCONT) && !status_of(child)));
}

static void fork_under_timer(char **args)
{
	sigset_t blocked;
	pid_t child;

	fill(map(1024 * PAGE, MAP_PRIVATE, -1), 1024 * PAGE, 1);
	handle(SIGALRM, note, SA_RESTART);
	tick(5000);
	child = fork();
	require(!sigprocmask(SIG_BLOCK, NULL, &blocked) && sigisemptyset(&blocked));
	require(!child || !status_of(child));
}

const struct scene signal_scenes[] = {
	{ "handler_and_mask",	handler_and_mask },
	{ "alternate_stack",	alternate_stack },
	{ "mended_fault",	mended_fault },
	{ "fatal_faults",	fatal_faults },
	{ "interrupted_sums",	interrupted_sums },
	{ "restarted_calls",	restarted_calls },
	{ "stopped_sleep",	stopped_sleep },
	{ "fork_under_timer",	fork_under_timer },
	{ "frames_stay_private", frames_stay_private },
	{ "frames_stay_on_stack", frames_stay_on_stack },
	{}
};
