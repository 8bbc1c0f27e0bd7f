// SPDX-License-Identifier: GPL-2.0-only
/* One line on standard error, and the status with which a loader gives up. */
#include "stub.h"

#define STDERR		2
#define EXIT_NOT_RUN	127

static char *add_text(char *end, const char *text)
{
	while (*text)
		*end++ = *text++;
	return end;
}

static char *add_number(char *end, u32 number)
{
	u32 unit = 1;

	while (number / unit >= 10)
		unit *= 10;
	for (; unit; unit /= 10)
		*end++ = '0' + number / unit % 10;
	return end;
}

/* @error is a system call's result, or zero. */
void fail(const char *cause, long error)
{
	char line[160], *end = add_text(line, "hilps: the protected program did not start: ");

	end = add_text(end, cause);
	if (is_error(error))
		end = add_text(add_number(add_text(end, " (errno "), -error), ")");
	*end++ = '\n';

	call_kernel(STDERR, (u64)line, end - line, 0, 0, 0, __NR_write);
	call_kernel(EXIT_NOT_RUN, 0, 0, 0, 0, 0, __NR_exit_group);
	__builtin_trap();
}
