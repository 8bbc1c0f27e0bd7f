// SPDX-License-Identifier: GPL-2.0-only
/*
 * disk_load DEVICE: one process on each CPU writes and reads its own quarter of 16 MiB, at
 * random and directly. Each word ends up as its own offset. Forks keep tables coming and going.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define WORKERS		4
#define PAGE		4096L
#define PAGES		1024		/* for each */
#define MAX_RUN		48
#define ROUNDS		300
#define WORDS		(PAGE / sizeof(long))

static long salts[PAGES];

static void transfer(int fd, long base, long first, long count, int write, long salt)
{
	const long size = count * PAGE, offset = base + first * PAGE;
	long *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	check(words != MAP_FAILED && (write || pread(fd, words, size, offset) == size));
	for (long i = 0; i < count * WORDS; i++) {
		long *page_salt = &salts[first + i / WORDS];

		*page_salt = write ? salt : *page_salt;
		if (write)
			words[i] = offset + i * sizeof(long) + salt;
		check(words[i] == offset + i * sizeof(long) + *page_salt);
	}
	check((!write || pwrite(fd, words, size, offset) == size) && !munmap(words, size));
}

static void work(const char *device, int number)
{
	const long base = number * PAGES * PAGE;
	int fd = open(device, O_RDWR | O_DIRECT);
	cpu_set_t cpu;

	CPU_ZERO(&cpu);
	CPU_SET(number, &cpu);
	check(fd >= 0 && !sched_setaffinity(0, sizeof(cpu), &cpu));
	srandom(number + 1);
	transfer(fd, base, 0, PAGES, 1, 1);
	for (int round = 0; round < ROUNDS; round++) {
		long count = 1 + random() % MAX_RUN, first = random() % (PAGES - count + 1);

		transfer(fd, base, first, count, round % 2, random());
		if (!(round % 16) && !fork())
			_exit(0);
	}
	transfer(fd, base, 0, PAGES, 0, 0);
	transfer(fd, base, 0, PAGES, 1, 0);
	exit(0);
}

int main(int argc, char **argv)
{
	int status;

	for (int number = 0; number < WORKERS; number++)
		if (!fork())
			work(argv[1], number);
	for (int number = 0; number < WORKERS; number++)
		check(wait(&status) > 0 && !status);
	return 0;
}
