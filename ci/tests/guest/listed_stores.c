// SPDX-License-Identifier: GPL-2.0-only
/* Fork, unmap and fault around more pages than one list holds, and check what they contain. */
#define _GNU_SOURCE
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define PAGES	1000
#define SIZE	(PAGES * sizeof(struct page))

struct page {
	volatile long mark;
	char rest[4096 - sizeof(long)];
};

static struct page *map(int flags, int fd)
{
	struct page *pages = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, flags, fd, 0);

	check(pages != MAP_FAILED);
	madvise(pages, SIZE, MADV_NOHUGEPAGE);
	return pages;
}

static void mark(struct page *pages, long seed)
{
	for (int i = 0; i < PAGES; i++)
		pages[i].mark = seed + i;
}

static void verify(const struct page *pages, long seed)
{
	for (int i = 0; i < PAGES; i++)
		check(pages[i].mark == seed + i);
}

/* Neither side may see what the other writes after the fork. */
static void fork_and_write(struct page *pages, long seed, bool parent_writes)
{
	int go[2], status;
	char byte;

	check(!pipe(go));
	if (!fork()) {
		check(read(go[0], &byte, 1) == 1);
		verify(pages, seed);
		mark(pages, -seed);
		exit(0);
	}
	if (parent_writes)
		mark(pages, ++seed);
	check(write(go[1], "", 1) == 1);
	check(wait(&status) > 0 && !status);
	verify(pages, seed);
}

/* Reclaim throws a freed page away unless its entry says that it has been written since. */
static void keep_dirty_bits(struct page *pages)
{
	check(!madvise(pages, SIZE, MADV_FREE));
	for (int i = 0; i < PAGES; i += 2)
		pages[i].mark = 1;
	if (!fork())
		_exit(0);
	check(wait(NULL) > 0);

	check(!madvise(pages, SIZE, MADV_PAGEOUT));
	for (int i = 0; i < PAGES; i += 2)
		check(pages[i].mark == 1);
	check(pages[1].mark == 0);
}

static void unmap_and_fault_around(void)
{
	int fd = memfd_create("pages", 0);
	struct page *pages;

	check(fd >= 0 && !ftruncate(fd, SIZE));
	pages = map(MAP_SHARED, fd);
	mark(pages, 5000);
	check(!munmap(pages, SIZE));

	pages = map(MAP_PRIVATE, fd);
	verify(pages, 5000);
	fork_and_write(pages, 5000, true);
	check(!madvise(pages, SIZE, MADV_DONTNEED));
	verify(pages, 5000);
}

int main(void)
{
	struct page *pages = map(MAP_PRIVATE | MAP_ANONYMOUS, -1);

	mark(pages, 7);
	fork_and_write(pages, 7, false);
	fork_and_write(pages, 7, true);
	keep_dirty_bits(pages);
	unmap_and_fault_around();
	return 0;
}
