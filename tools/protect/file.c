// SPDX-License-Identifier: GPL-2.0-only
/* Reads whole files, and writes them whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "protect.h"

/* A struct stat for each file that has been read, so that none is overwritten */
static struct buffer inputs;

static __noreturn void die_of_errno(const char *path)
{
	die("%s: %s", path, strerror(errno));
}

static void require_regular(const char *path, const struct stat *status)
{
	if (!S_ISREG(status->st_mode))
		die("%s is %s", path, S_ISDIR(status->st_mode) ? "a folder" : "not a regular file");
}

struct buffer read_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK);
	struct buffer content = {};
	struct stat status;
	u8 chunk[1 << 16];
	ssize_t size;

	if (fd < 0 || fstat(fd, &status))
		die_of_errno(path);
	require_regular(path, &status);
	append(&inputs, &status, sizeof(status));

	do {
		size = read(fd, chunk, sizeof(chunk));
		if (size < 0)
			die_of_errno(path);
		append(&content, chunk, size);
	} while (size);
	close(fd);
	return content;
}

static void check_replaceable(const char *path)
{
	const struct stat *input = (void *)inputs.bytes;
	struct stat status;

	if (stat(path, &status))
		return;
	require_regular(path, &status);
	for (size_t i = 0; i < inputs.size / sizeof(*input); i++)
		if (input[i].st_dev == status.st_dev && input[i].st_ino == status.st_ino)
			die("%s is both an input and the output", path);
}

/* From here to the exit, a signal could leave a partial file. */
static void hold_signals(void)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
}

static bool write_and_close(int fd, const u8 *bytes, size_t size)
{
	while (size) {
		ssize_t done = write(fd, bytes, size);

		if (done < 0)
			return false;
		bytes += done;
		size -= done;
	}
	return !fsync(fd) && !close(fd);
}

static __noreturn void abandon(const char *partial, const char *path)
{
	int error = errno;

	unlink(partial);
	die("%s: %s", path, strerror(error));
}

void replace_file(const char *path, const struct buffer *content, mode_t mode)
{
	char *partial = text("%s.hilps-protect-XXXXXX", folder_name(path));
	int fd;

	check_replaceable(path);
	hold_signals();
	fd = mkstemp(partial);
	if (fd < 0)
		die_of_errno(path);
	if (fchmod(fd, mode) || !write_and_close(fd, content->bytes, content->size) ||
	    rename(partial, path))
		abandon(partial, path);
}

void create_file(const char *path, const void *bytes, size_t size, mode_t mode)
{
	int fd;

	hold_signals();
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL, mode);
	if (fd < 0 && errno == EEXIST)
		die("%s exists, and a key never overwrites a file", path);
	if (fd < 0)
		die_of_errno(path);
	if (!write_and_close(fd, bytes, size))
		abandon(path, path);
}
