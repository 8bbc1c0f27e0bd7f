// SPDX-License-Identifier: GPL-2.0-only
/* The policy and the log, by way of hilpsctl. */
#include <fnmatch.h>
#include <string.h>

#include "watch.h"

static unsigned long long next;

bool enforcing(void)
{
	return !strcmp(mode, "enforce");
}

bool try_policy(const char *format, ...)
{
	FILE *input = popen("exec hilpsctl policy load - 2>complaint", "w");
	char text[1024];

	if (!input)
		return false;
	FORMAT(text, format);
	fputs(text, input);
	return !pclose(input);
}

/* The lines that the log has gained since the last call. */
const char *new_records(void)
{
	static size_t capacity;
	static char *text;
	char command[64];
	ssize_t size;
	FILE *output;

	snprintf(command, sizeof(command), "exec hilpsctl log --from %llu", next);
	output = popen(command, "r");
	size = output ? getdelim(&text, &capacity, '\0', output) : -1;
	check(output && !pclose(output));
	if (size <= 0)
		return "";

	next = strtoull((char *)memrchr(text, '\n', size - 1) ?: text, NULL, 10) + 1;
	return text;
}

unsigned long long next_record(void)
{
	return next;
}

/* With hilps=off nothing is judged, and so it must not be there. */
void expect_record(const char *log, bool denied, const char *format, ...)
{
	const char *verdict = !denied ? "allowed" : enforcing() ? "denied" : "audited";
	char what[512], pattern[600], line[2048];
	bool found = false;

	FORMAT(what, format);
	snprintf(pattern, sizeof(pattern), "* %-7s %s*", verdict, what);
	for (size_t size; !found && (size = strcspn(log, "\n")); log += size + 1) {
		snprintf(line, sizeof(line), "%.*s", (int)size, log);
		found = !fnmatch(pattern, line, FNM_NOESCAPE);
	}
	if (found == !strcmp(mode, "off"))
		fail("the log has %s record like '%s'", found ? "a" : "no", pattern);
}
