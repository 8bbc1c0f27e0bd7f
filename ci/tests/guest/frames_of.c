// SPDX-License-Identifier: GPL-2.0-only
/* Print the frame of each page of a file in tmpfs, so that the host can take it out of RAM. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

#define PAGE		4096
#define PAGEMAP_PFN	((1ULL << 55) - 1)

int main(int argc, char **argv)
{
	int file = open(argv[1], O_RDONLY), pagemap = open("/proc/self/pagemap", O_RDONLY);
	off_t size = lseek(file, 0, SEEK_END);
	char *start = mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);

	check(start != MAP_FAILED);
	for (char *page = start; page < start + size; page += PAGE) {
		off_t at = (uintptr_t)page / PAGE * sizeof(long long);
		unsigned long long entry;

		check(pread(pagemap, &entry, sizeof(entry), at) > 0);
		printf("%llx ", entry & PAGEMAP_PFN);
	}
	printf("size %lld\n", (long long)size);
	return 0;
}
