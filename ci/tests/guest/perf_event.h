/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERF_EVENT_H
#define PERF_EVENT_H

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check.h"

/* Watch this process, from now on. */
static inline int open_event(struct perf_event_attr attr)
{
	int fd;

	attr.size = sizeof(attr);
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	check(fd >= 0);
	return fd;
}

#endif /* PERF_EVENT_H */
