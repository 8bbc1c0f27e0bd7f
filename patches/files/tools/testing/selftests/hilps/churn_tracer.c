// SPDX-License-Identifier: GPL-2.0-only
/* Turn the function tracer on and off, for one system call. */
#include <string.h>
#include <sys/mount.h>

#include "churn.h"

#define TRACING		"/sys/kernel/tracing/"
#define FUNCTION	"__arm64_sys_getppid"

void tracer_set_up(void)
{
	check(!access(TRACING "trace", F_OK) || !mount("none", TRACING, "tracefs", 0, NULL));
	check(write_file(TRACING "buffer_size_kb", "8"));
	check(write_file(TRACING "set_ftrace_filter", FUNCTION));
}

/* A change of tracer empties the buffer. */
void tracer_round(int round)
{
	char trace[4096] = "";

	check(write_file(TRACING "current_tracer", "function"));
	check(read_file(TRACING "trace", trace, sizeof(trace)) && !strstr(trace, FUNCTION));
	getppid();
	check(read_file(TRACING "trace", trace, sizeof(trace)) && strstr(trace, FUNCTION " <-"));
	check(write_file(TRACING "current_tracer", "nop"));
}

void tracer_tear_down(void)
{
	check(write_file(TRACING "set_ftrace_filter", ""));
}
