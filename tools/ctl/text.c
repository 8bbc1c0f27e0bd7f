// SPDX-License-Identifier: GPL-2.0-only
/* Messages, numbers and files. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "ctl.h"

void complain(const char *format, ...)
{
	va_list args;

	fflush(stdout);
	fputs("hilpsctl: ", stderr);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
}

/*
 * Up to the first NUL, in printable ASCII: any other byte, a quote and a backslash
 * become \xNN. The result lasts for a few more calls.
 */
const char *plain(const void *bytes, size_t size)
{
	static char buffers[4][4 * HILPS_DATA_SIZE + 4];
	static unsigned int turn;
	char *text = buffers[turn++ % ARRAY_SIZE(buffers)], *end = text;
	const u8 *byte = bytes;

	for (size_t i = 0; i < size && byte[i]; i++) {
		if (i == HILPS_DATA_SIZE) {
			end = stpcpy(end, "...");
			break;
		}
		if (byte[i] < ' ' || byte[i] > '~' || byte[i] == '"' || byte[i] == '\\')
			end += sprintf(end, "\\x%02x", byte[i]);
		else
			*end++ = byte[i];
	}
	*end = '\0';
	return text;
}

const char *plain_string(const char *string)
{
	return plain(string, strlen(string));
}

/* The result lasts until the next call. */
const char *digest_text(const void *digest)
{
	static char text[2 * HILPS_DIGEST_SIZE + 1];

	for (int i = 0; i < HILPS_DIGEST_SIZE; i++)
		sprintf(text + 2 * i, "%02x", ((const u8 *)digest)[i]);
	return text;
}

/* Decimal, even with a leading zero, or hexadecimal after 0x. */
bool parse_number(const char *word, u64 max, u64 *value)
{
	bool hex = !strncasecmp(word, "0x", 2);
	const char *digits = word + 2 * hex;

	if (!*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")])
		return false;
	errno = 0;
	*value = strtoull(digits, NULL, hex ? 16 : 10);
	return !errno && *value <= max;
}

const char *input_name(const char *path)
{
	return strcmp(path, "-") ? plain_string(path) : "standard input";
}

FILE *open_input(const char *path)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "r") : stdin;
	struct stat status;

	if (!file)
		die("%s: %s", input_name(path), strerror(errno));
	if (!fstat(fileno(file), &status) && S_ISDIR(status.st_mode))
		die("%s: %s", input_name(path), strerror(EISDIR));
	return file;
}
