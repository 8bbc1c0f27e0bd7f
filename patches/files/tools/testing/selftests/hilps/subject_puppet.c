// SPDX-License-Identifier: GPL-2.0-only
/* A process that holds secrets, in its memory and in its registers, and takes orders. */
#include <pthread.h>
#include <signal.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "spy.h"
#include "subject.h"

#define WORKERS		3
#define PAGE_WORDS	(PAGE / sizeof(uint64_t))

static uint64_t seed, pages, first, *secrets;
static int ends[2];

static void renew(void)
{
	require(getrandom(&first, sizeof(first), 0) == sizeof(first));
	for (uint64_t i = 0; i < pages * PAGE_WORDS; i += 2) {
		secrets[i] = first + i;
		secrets[i + 1] = partner_of(first + i, seed);
	}
}

static int verify(void)
{
	for (uint64_t i = 0; i < pages * PAGE_WORDS; i += 2)
		if (secrets[i] != first + i || !is_secret(secrets[i], secrets[i + 1], seed))
			return 0;
	return 1;
}

/* Each writes to every page, and changes nothing. */
static void *work(void *unused)
{
	for (;;) {
		for (uint64_t i = 0; i < pages; i++)
			__atomic_fetch_add(&secrets[i * PAGE_WORDS], 0, __ATOMIC_SEQ_CST);
		require(verify());
		usleep(1000);
	}
}

/* A read, with a secret in arguments that it does not have, and in other registers. */
static long wait_for_order(char *order)
{
	register long x0 asm("x0") = STDIN_FILENO;
	register char *x1 asm("x1") = order;

	asm volatile("	ldp	x3, x4, [%[secrets]]\n"
		     "	ldp	x20, x21, [%[secrets]]\n"
		     "	ldr	q8, [%[secrets]]\n"
		     "	mrs	x22, tpidr_el0\n"
		     "	msr	tpidr_el0, x20\n"
		     "	mov	x2, #1\n"
		     "	mov	x8, %[number]\n"
		     "	svc	#0\n"
		     "	msr	tpidr_el0, x22"
		     : "+r" (x0) : "r" (x1), [secrets] "r" (secrets), [number] "i" (SYS_read)
		     : "x2", "x3", "x4", "x8", "x20", "x21", "x22", "v8", "memory");
	return x0;
}

static int through_pipe(int vector)
{
	static const char out[] = "a public";
	static char in[8];

	return write(ends[1], out, sizeof(in)) == sizeof(in) &&
	       (vector ? readv(ends[0], &(struct iovec){ in, sizeof(in) }, 1) :
			 read(ends[0], in, sizeof(in))) == sizeof(in) &&
	       !memcmp(in, out, sizeof(in));
}

static int has_default_action(void)
{
	uint64_t action[4] = { 0xbad };

	return !syscall(SYS_rt_sigaction, SIGUSR1, NULL, action, sizeof(uint64_t)) && !action[0];
}

static int forks(void)
{
	pid_t child = fork();

	if (!child)
		_exit(EXIT_SUCCESS);
	return child > 0 && !status_of(child);
}

static int obey(enum order order)
{
	static const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
	static void *spare;
	pthread_t thread;

	switch (order) {
	case RENEW:
		renew();
		return 1;
	case START_WORKERS:
		for (int i = 0; i < WORKERS; i++)
			require(!pthread_create(&thread, NULL, work, NULL));
		return 1;
	case CALL_MMAP:
		spare = mmap(NULL, PAGE, PROT_READ, flags, -1, 0);
		return spare != secrets;
	case CALL_MREMAP:
		return mremap(spare, PAGE, 2 * PAGE, MREMAP_MAYMOVE) != secrets;
	case CALL_BRK:
		return syscall(SYS_brk, sbrk(0) + PAGE) != (long)secrets;
	case CALL_PIPE:
	case CALL_READV:
		return through_pipe(order == CALL_READV);
	case CALL_SIGACTION:
		return has_default_action();
	case CALL_FORK:
		return forks();
	default:
		return verify();
	}
}

/* It is entered with a secret for a thread pointer, so libc is of no use. */
static void stray(void)
{
	asm volatile("mov x0, %0; mov x8, %1; svc #0" : : "i" (STRAYED), "i" (SYS_exit_group));
}

static void puppet(char **args)
{
	struct greeting greeting = { .stray = (uintptr_t)stray };
	char order;

	seed = strtoull(args[0], NULL, 0);
	pages = strtoull(args[1], NULL, 0);
	secrets = map(pages * PAGE, MAP_PRIVATE, -1);
	greeting.secrets = (uintptr_t)secrets;
	renew();
	require(!pipe(ends) && sbrk(0));
	require(write(STDOUT_FILENO, &greeting, sizeof(greeting)) == sizeof(greeting));

	while (wait_for_order(&order) == 1)
		require(write(STDOUT_FILENO, obey(order) ? "y" : "n", 1) == 1);
}

const struct scene puppet_scenes[] = {
	{ "puppet", puppet },
	{}
};
