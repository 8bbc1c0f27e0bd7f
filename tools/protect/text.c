// SPDX-License-Identifier: GPL-2.0-only
/* Messages and strings. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "protect.h"

/* Names come from the files that are read, so control characters are shown as \xNN. */
void stop(int status, const char *format, ...)
{
	char line[8192];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);

	fflush(stdout);
	fputs("hilps-protect: ", stderr);
	for (const u8 *byte = (u8 *)line; *byte; byte++)
		fprintf(stderr, *byte < ' ' || *byte == 0x7f ? "\\x%02x" : "%c", *byte);
	fputc('\n', stderr);
	exit(status);
}

char *text(const char *format, ...)
{
	va_list args;
	char *result;

	va_start(args, format);
	if (vasprintf(&result, format, args) < 0)
		die("out of memory");
	va_end(args);
	return result;
}

/* A copy of a name that has come from a file, and may lack its NUL. */
char *printable(const char *name, size_t size)
{
	char *copy = text("%.*s", (int)size, name);

	for (char *at = copy; *at; at++)
		if (*at < ' ' || *at > '~')
			*at = '?';
	return copy;
}

const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* It ends with a slash. */
const char *folder_name(const char *path)
{
	int length = base_name(path) - path;

	return length ? text("%.*s", length, path) : "./";
}

void print_hex(const char *label, const u8 *bytes, size_t size)
{
	printf("%-9s", label);
	while (size--)
		printf("%02x", *bytes++);
	putchar('\n');
}
