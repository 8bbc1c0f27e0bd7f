// SPDX-License-Identifier: GPL-2.0-only
/* Root asks /dev/mem for frames that the kernel must not hand out. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "isolation.h"

#define INNER		"Hilps inner domain"
#define HEADER_SIZE	0x10000

int open_devmem(void)
{
	int fd = open("/dev/mem", O_RDWR);

	if (fd < 0)
		skip("needs CONFIG_DEVMEM");
	return fd;
}

/* Have the kernel do the load, so that a missing leaf is EFAULT and not a signal. */
static bool is_readable(const void *va)
{
	int ends[2];
	bool done;

	check(!pipe(ends));
	done = write(ends[1], va, 1) == 1;
	check(done || errno == EFAULT);
	close(ends[0]);
	close(ends[1]);
	return done;
}

static void map(unsigned long pa, int prot, const char *rule, bool may_audit)
{
	bool off = !strcmp(mode, "off"), audited = may_audit && !strcmp(mode, "audit");
	int fd = open_devmem();
	char pattern[128];
	void *va;

	check(pa > HEADER_SIZE);
	if (fd < 0)
		return;
	va = mmap(NULL, getpagesize(), prot, MAP_SHARED, fd, pa);
	close(fd);
	if (va == MAP_FAILED) {
		check(errno == EPERM);
		skip("needs CONFIG_STRICT_DEVMEM=n");
		return;
	}

	snprintf(pattern, sizeof(pattern),
		 "hilps: %s set_entry rule=%s address=0x* value=0x*%09lx??? caller=*+0x*",
		 audited ? "audited" : "refused", rule, pa / getpagesize());
	if (!off)
		expect_report(rule, pattern);
	check(is_readable(va) == (off || audited));
	munmap(va, getpagesize());
}

static void map_inner(void)
{
	map(iomem_start(INNER), PROT_READ | PROT_WRITE, "hidden", false);
}

static void map_inner_ro(void)
{
	map(iomem_start(INNER), PROT_READ, "hidden", false);
}

/* The range may start with the image's header, which is data. */
static void map_text(void)
{
	map(iomem_start("Kernel code") + HEADER_SIZE, PROT_READ | PROT_WRITE, "text", true);
}

/* No control: this goes by the linear map, which no mode puts inner memory in. */
static void read_inner(void)
{
	int fd = open_devmem();
	char byte;

	if (fd < 0)
		return;
	check(iomem_start(INNER));
	check(pread(fd, &byte, 1, iomem_start(INNER)) < 0 && (errno == EFAULT || errno == EPERM));
	close(fd);
}

const struct user_case devmem_cases[] = {
	{ "devmem.map_inner",		map_inner },
	{ "devmem.map_inner_ro",	map_inner_ro },
	{ "devmem.map_text",		map_text },
	{ "devmem.read_inner",		read_inner },
	{}
};
