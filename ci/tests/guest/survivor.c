// SPDX-License-Identifier: GPL-2.0-only
/*
 * survivor COMMAND: run it, while a process on each core naps and checks that
 * its memory, thread pointer and PAC key are still its own.
 */
#define _GNU_SOURCE
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define WORDS	4096

static __thread volatile long own;
static volatile long memory[WORDS];
static volatile struct {
	int ready;
	bool done;
} *shared;

/* PACIA1716 is a NOP on a core that has no PAC. */
static unsigned long signature(void)
{
	register unsigned long pointer asm("x17") = 0x1000;
	register unsigned long modifier asm("x16") = 0;

	asm volatile("hint #8" : "+r" (pointer) : "r" (modifier));
	return pointer;
}

static void watch(int core)
{
	unsigned long signed_pointer = signature();
	void *thread = __builtin_thread_pointer(), *now;
	cpu_set_t cores = {};
	bool last;

	CPU_SET(core, &cores);
	check(!sched_setaffinity(0, sizeof(cores), &cores));
	own = core;
	for (int i = 0; i < WORDS; i++)
		memory[i] = core + i;
	__atomic_add_fetch(&shared->ready, 1, __ATOMIC_SEQ_CST);

	do {
		last = shared->done;
		usleep(20000);
		asm volatile("mrs %0, tpidr_el0" : "=r" (now));
		check(now == thread && own == core && signature() == signed_pointer);
		for (int i = 0; i < WORDS; i++)
			check(memory[i] == core + i);
	} while (!last);
	exit(0);
}

int main(int argc, char **argv)
{
	int cores = sysconf(_SC_NPROCESSORS_ONLN), result, status;

	shared = mmap(NULL, sizeof(*shared), PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	check(argc == 2 && shared != MAP_FAILED);
	for (int core = 0; core < cores; core++)
		if (!fork())
			watch(core);
	while (shared->ready < cores)
		check(!usleep(1000) && !waitpid(-1, NULL, WNOHANG));

	result = system(argv[1]);
	shared->done = true;
	while (cores--)
		check(wait(&status) > 0 && !status);
	return !!result;
}
