// SPDX-License-Identifier: GPL-2.0-only
/* Print the address of the highest page that a process can have. */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>

#define PAGE 4096UL

/* The stack may be there already. */
static bool is_usable(unsigned long address)
{
	volatile char *page = mmap((void *)address, PAGE, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	if (page == MAP_FAILED)
		return errno == EEXIST;
	*page = 1;
	return *page == 1 && !munmap((void *)page, PAGE);
}

int main(void)
{
	unsigned long top = 0;

	for (unsigned long bit = 1UL << 55; bit >= PAGE; bit /= 2)
		if (is_usable(top | bit))
			top |= bit;
	printf("%#lx\n", top);
	return 0;
}
