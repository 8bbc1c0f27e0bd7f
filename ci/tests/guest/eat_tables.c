// SPDX-License-Identifier: GPL-2.0-only
/* Use up memory on page tables alone: map the zero page once in every 2 MiB. */
#include <stdio.h>
#include <sys/mman.h>

#define SIZE (256UL << 30)
#define STEP (2UL << 20)

int main(void)
{
	volatile char *memory = mmap(NULL, SIZE, PROT_READ,
				     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED) {
		perror("mmap");
		return 1;
	}
	madvise((void *)memory, SIZE, MADV_NOHUGEPAGE);
	for (unsigned long offset = 0; offset < SIZE; offset += STEP)
		(void)memory[offset];
	return 0;
}
