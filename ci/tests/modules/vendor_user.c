// SPDX-License-Identifier: GPL-2.0-only
/* Write a word to one mapping of vendor.ko's, and print what each other way shows. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vendor.h"

static volatile unsigned int *map(int fd, int page, int prot)
{
	size_t size = getpagesize();
	void *va = mmap(NULL, size, PROT_READ | prot, MAP_SHARED, fd, page * size);

	if (va == MAP_FAILED)
		err(1, "mmap of page %d", page);
	return va;
}

int main(void)
{
	int fd = open("/dev/vendor", O_RDWR);
	struct vendor_words words;

	if (fd < 0)
		err(1, "/dev/vendor");
	*map(fd, VENDOR_INSERTED, PROT_WRITE) = 12345;
	printf("remapped %u\n", (*map(fd, VENDOR_REMAPPED, PROT_WRITE))++);
	printf("device %u\n", map(fd, VENDOR_DEVICE, PROT_EXEC)[PL031_PART / sizeof(int)]);
	if (read(fd, &words, sizeof(words)) != sizeof(words))
		err(1, "read");
	printf("vmalloc %u\nioremap %u\n", words.echo, words.part);
	return 0;
}
