// SPDX-License-Identifier: GPL-2.0-only
/* Fault, fork, split and check memory that blocks and contiguous entries map. */
#define _GNU_SOURCE
#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096UL
#define MIB (1UL << 20)

static void fill(unsigned long *memory, size_t size, unsigned long seed)
{
	for (size_t i = 0; i < size / sizeof(*memory); i += PAGE / sizeof(*memory))
		memory[i] = seed + i;
}

static void verify(const unsigned long *memory, size_t size, unsigned long seed)
{
	for (size_t i = 0; i < size / sizeof(*memory); i += PAGE / sizeof(*memory))
		if (memory[i] != seed + i)
			errx(1, "word %zu has changed", i);
}

static void copy_on_write(unsigned long *memory, size_t size)
{
	int status;

	fill(memory, size, 1);
	if (!fork()) {
		verify(memory, size, 1);
		fill(memory, size, 2);
		verify(memory, size, 2);
		exit(0);
	}
	if (wait(&status) < 0 || status)
		errx(1, "the child failed");
	verify(memory, size, 1);
}

static void *map(size_t size, int flags)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	return memory;
}

/* With an argument, one hugetlb page of 2^N bytes. Without, transparent ones. */
int main(int argc, char **argv)
{
	size_t size = argc > 1 ? 1UL << atoi(argv[1]) : 8 * MIB;
	void *memory = map(size, argc > 1 ? MAP_HUGETLB | atoi(argv[1]) << MAP_HUGE_SHIFT : 0);

	copy_on_write(memory, size);
	if (mprotect(memory + (argc > 1 ? 0 : 3 * MIB + PAGE), argc > 1 ? size : PAGE, PROT_READ))
		err(1, "mprotect");
	verify(memory, size, 1);
	return munmap(memory, size);
}
