// SPDX-License-Identifier: GPL-2.0-only
/* What hilps-bench has a plain and a protected process do. Each reads no clock. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE		4096
#define PAGE_WORDS	(PAGE / sizeof(unsigned long))
#define WORKING_PAGES	2048

#define check(done)	((done) ? (void)0 : err(EXIT_FAILURE, "%s", #done))
#define keep(value)	asm volatile("" : : "r" (value) : "memory")

/* In small pages. */
static unsigned long *touch(unsigned long pages)
{
	unsigned long *memory = mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	check(memory != MAP_FAILED);
	madvise(memory, pages * PAGE, MADV_NOHUGEPAGE);
	for (unsigned long i = 0; i < pages; i++)
		memory[i * PAGE_WORDS] = 1;
	return memory;
}

static void null(unsigned long count)
{
	while (count--)
		getppid();
}

static void stat_root(unsigned long count)
{
	struct stat status;

	while (count--)
		check(!stat("/", &status));
}

static void fault(unsigned long count)
{
	check(!munmap(touch(count), count * PAGE));
}

/* A byte goes back and forth. */
static void context_switch(unsigned long count)
{
	int there[2], back[2];
	char byte = 0;
	pid_t child;

	check(!pipe(there) && !pipe(back));
	child = fork();
	check(child >= 0);
	for (; count > 1; count -= 2) {
		check(write(child ? there[1] : back[1], &byte, 1) == 1);
		check(read(child ? back[0] : there[0], &byte, 1) == 1);
	}
	check(!child || wait(NULL) == child);
}

static void fork_exit(unsigned long count)
{
	while (count--) {
		if (!fork())
			_exit(EXIT_SUCCESS);
		check(wait(NULL) > 0);
	}
}

static void read_pages(unsigned long count)
{
	const unsigned long *memory = touch(WORKING_PAGES);
	unsigned long sum = 0;

	while (count--)
		for (size_t i = 0; i < PAGE_WORDS; i++)
			sum += memory[count % WORKING_PAGES * PAGE_WORDS + i];
	keep(sum);
}

static void write_pages(unsigned long count)
{
	unsigned long *memory = touch(WORKING_PAGES);

	keep(memory);
	while (count--)
		for (size_t i = 0; i < PAGE_WORDS; i++)
			memory[count % WORKING_PAGES * PAGE_WORDS + i] = i;
	keep(memory);
}

static void compute(unsigned long count)
{
	unsigned long state = 1;

	for (count *= 1000; count; count--)
		state = (state ^ state >> 31) * 0x9e3779b97f4a7c15ULL;
	keep(state);
}

/* Says when it starts, and then has pages made, shared, copied, encrypted and wiped. */
static void churn(unsigned long pages)
{
	unsigned long *memory;

	check(write(STDOUT_FILENO, "\n", 1) == 1);
	memory = touch(pages);
	fork_exit(1);
	check(!mprotect(memory, pages * PAGE, PROT_READ));
	for (unsigned long i = 0; i < pages; i++)
		check(memory[i * PAGE_WORDS] == 1);
	stat_root(1);
}

static const struct {
	const char *name;
	void (*run)(unsigned long count);
} kinds[] = {
	{ "null",	null },
	{ "stat",	stat_root },
	{ "fault",	fault },
	{ "switch",	context_switch },
	{ "fork",	fork_exit },
	{ "read",	read_pages },
	{ "write",	write_pages },
	{ "compute",	compute },
	{ "churn",	churn },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds) && argc == 3; i++) {
		if (!strcmp(argv[1], kinds[i].name)) {
			kinds[i].run(strtoul(argv[2], NULL, 10));
			return EXIT_SUCCESS;
		}
	}
	errx(EXIT_FAILURE,
	     "usage: work null|stat|fault|switch|fork|read|write|compute|churn COUNT");
}
