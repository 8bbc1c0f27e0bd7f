/* SPDX-License-Identifier: GPL-2.0-only */
/* Read the counters in /sys/kernel/hilps. On an unpatched kernel they are all 0. */
#ifndef COUNTERS_H
#define COUNTERS_H

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_SECOND	1000000000ULL

static inline unsigned long find_counter(const char *text, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = text; (at = strstr(at, name)); at += length)
		if ((at == text || at[-1] == '\n') && at[length] == ' ')
			return strtoull(at + length, NULL, 10);
	errx(EXIT_FAILURE, "/sys/kernel/hilps has no counter %s", name);
}

/* "calls" leaves out those that read the counters. */
static inline unsigned long read_counter(const char *name)
{
	int calls = !strcmp(name, "calls");
	int fd = open(calls ? "/sys/kernel/hilps/stats" : "/sys/kernel/hilps/events", O_RDONLY);
	char text[2048];
	ssize_t length;

	if (fd < 0 && access("/sys/kernel/hilps", F_OK))
		return 0;
	if (fd < 0)
		err(EXIT_FAILURE, "cannot read the counter %s", name);
	length = read(fd, text, sizeof(text) - 1);
	close(fd);
	text[length > 0 ? length : 0] = '\0';
	return find_counter(text, name) - (calls ? find_counter(text, "read_stat") : 0);
}

static inline unsigned long nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

#endif /* COUNTERS_H */
