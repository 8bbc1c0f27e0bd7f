// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/fs.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common.h"

static const char *output_path;
static int output;
/* The output's name while it is partial. Empty if it has none. */
static char partial[PATH_MAX];

uint64_t parse_number(const char *what, const char *word, uint64_t least, uint64_t most)
{
	unsigned long long number;
	char *end;

	errno = 0;
	number = strtoull(word, &end, 10);
	if (!isdigit((unsigned char)*word) || *end || errno || number < least || number > most)
		errx(EXIT_USAGE, "%s must be a number from %llu to %llu, not '%s'", what,
		     (unsigned long long)least, (unsigned long long)most, word);
	return number;
}

struct scc *must_register(const char *path)
{
	struct scc *scc;
	int error = scc_register(path, NULL, &scc);

	if (error)
		die("%s: %s", path, scc_strerror(error));
	return scc;
}

long invoke(struct scc *scc, const char *entry, struct scc_param *params, unsigned int count)
{
	long result;
	int error = scc_invoke(scc, entry, params, count, &result);

	if (error)
		die("%s: %s", entry, scc_strerror(error));
	return result;
}

int open_input(const char *path)
{
	int fd = open(path, O_RDONLY);

	if (fd < 0)
		err(EXIT_FAILURE, "%s", path);
	return fd;
}

size_t read_fully(int fd, const char *path, void *to, size_t size)
{
	size_t done = 0;

	for (ssize_t part = 1; part && done < size; done += part) {
		part = read(fd, (char *)to + done, size - done);
		if (part < 0)
			err(EXIT_FAILURE, "%s", path);
	}
	return done;
}

static void check_output(bool done)
{
	if (!done)
		err(EXIT_FAILURE, "%s", output_path);
}

static void remove_partial(void)
{
	if (*partial)
		unlink(partial);
}

static void stop(int number)
{
	remove_partial();
	signal(number, SIG_DFL);
	raise(number);
}

static const char *output_folder(void)
{
	char *copy = strdup(output_path);

	check_output(copy);
	return dirname(copy);
}

static void create_partial(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

	atexit(remove_partial);
	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++)
		if (signal(signals[i], stop) == SIG_IGN)
			signal(signals[i], SIG_IGN);
	snprintf(partial, sizeof(partial), "%s/.scc-XXXXXX", output_folder());
	output = mkstemp(partial);
	check_output(output >= 0);
}

/* Where the file system allows, it has no name, so that not even SIGKILL leaves it behind. */
void output_begin(const char *path)
{
	struct stat status;

	output_path = path;
	if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		die("%s is not a regular file", path);
	signal(SIGXFSZ, SIG_IGN);
	output = access("/proc/self/fd", F_OK) ? -1 :
		 open(output_folder(), O_TMPFILE | O_WRONLY, 0600);
	if (output < 0)
		create_partial();
}

void output_write(const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t part = write(output, (const char *)bytes + done, size - done);

		check_output(part >= 0);
		done += part;
	}
}

static void name_partial(void)
{
	char nameless[32];
	int fd = output;

	snprintf(nameless, sizeof(nameless), "/proc/self/fd/%d", fd);
	create_partial();
	check_output(!unlink(partial) &&
		     !linkat(AT_FDCWD, nameless, AT_FDCWD, partial, AT_SYMLINK_FOLLOW));
}

void output_commit(bool replace)
{
	check_output(!fsync(output));
	if (!*partial)
		name_partial();
	check_output(!syscall(SYS_renameat2, AT_FDCWD, partial, AT_FDCWD, output_path,
			      replace ? 0 : RENAME_NOREPLACE));
	*partial = '\0';
}
