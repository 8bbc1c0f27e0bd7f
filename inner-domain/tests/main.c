// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: host-tests [PREFIX...]
 *
 * Runs the tests whose names start with a prefix, or all, and prints TAP.
 * BAIL=1 stops at the first failure.
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

#define MAX_TESTS	1024
/* Only so that a deadlock ends, as a failure. */
#define HANG_SECONDS	600

static const char *const mode_names[] = { "enforce", "audit", "off" };
static struct test tests[MAX_TESTS];
static unsigned int nr_tests;

void fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	printf("# ");
	vprintf(format, args);
	printf("\n");
	va_end(args);
	_exit(1);
}

u64 setting(const char *name, u64 fallback)
{
	const char *text = getenv(name);
	char *end;
	u64 value;

	if (!text || !*text)
		return fallback;
	value = strtoull(text, &end, 0);
	if (*end)
		fail("%s=%s is not a number", name, text);
	return value;
}

void add_test(struct test test)
{
	EXPECT(nr_tests < MAX_TESTS);
	tests[nr_tests++] = test;
}

void add_test_in_each_mode(struct test test)
{
	for (test.mode = 0; test.mode < COUNT(mode_names); test.mode++)
		add_test(test);
}

bool passes(void (*body)(const struct test *test), const struct test *test)
{
	pid_t child = fork();
	int status;

	/* A process that waits for others may take any time. */
	alarm(child ? 0 : HANG_SECONDS);
	if (!child) {
		body(test);
		_exit(0);
	}
	EXPECT(child > 0 && waitpid(child, &status, 0) == child);
	if (WIFSIGNALED(status))
		printf("# %s\n", strsignal(WTERMSIG(status)));
	return !status;
}

static bool is_wanted(const struct test *test, char **prefixes)
{
	for (char **prefix = prefixes; *prefix; prefix++)
		if (!strncmp(test->name, *prefix, strlen(*prefix)))
			return true;
	return !*prefixes;
}

static bool report(const struct test *test, unsigned int number)
{
	bool ok;

	trail_clear();
	ok = passes(test->run, test);
	if (!ok)
		trail_print();
	printf("%s %u - %s (%s)\n", ok ? "ok" : "not ok", number, test->name,
	       mode_names[test->mode]);
	return ok;
}

int main(int argc, char **argv)
{
	unsigned int count = 0, failures = 0;

	setvbuf(stdout, NULL, _IOLBF, 0);
	trail_init();
	puts("TAP version 13");
	for (unsigned int i = 0; i < nr_tests && !(failures && setting("BAIL", 0)); i++)
		if (is_wanted(&tests[i], argv + 1))
			failures += !report(&tests[i], ++count);
	printf("1..%u\n", count);
	return failures || !count;
}
