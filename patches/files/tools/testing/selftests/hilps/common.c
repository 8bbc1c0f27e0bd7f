// SPDX-License-Identifier: GPL-2.0-only
/* What the test programs share: the state of a case, and a few things to ask of the kernel. */
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "common.h"

char mode[16];

__thread const char *current;
__thread bool failed;
__thread char skipped[128];

/* Exits if the tests cannot run here. */
void begin_tests(void)
{
	char program[PATH_MAX] = "";

	ksft_print_header();
	if (!read_file(SYSFS "mode", mode, sizeof(mode)))
		ksft_exit_skip("needs CONFIG_HILPS\n");
	if (geteuid())
		ksft_exit_skip("needs root\n");
	if (!evidence_init())
		ksft_exit_fail_msg("cannot open /dev/kmsg: %m\n");
	if (readlink("/proc/self/exe", program, sizeof(program) - 1) < 0 || chdir(dirname(program)))
		ksft_exit_fail_msg("cannot go to this program's folder: %m\n");
}

void fail(const char *format, ...)
{
	char message[512];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	ksft_print_msg("%s: %s\n", current, message);
	failed = true;
}

void skip(const char *reason)
{
	snprintf(skipped, sizeof(skipped), "%s", reason);
}

/* Returns the exit status. */
int shell(const char *format, ...)
{
	char command[1024];
	int status;

	FORMAT(command, format);
	fflush(stdout);
	status = system(command);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Without its last newline. */
bool read_file(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY);
	ssize_t length = fd < 0 ? -1 : read(fd, text, size - 1);

	if (fd >= 0)
		close(fd);
	if (length < 0)
		return false;
	text[length - (length && text[length - 1] == '\n')] = '\0';
	return true;
}

bool write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC);
	bool done = fd >= 0 && write(fd, text, strlen(text)) == strlen(text);

	if (fd >= 0)
		close(fd);
	return done;
}

/* The start of a range in /proc/iomem, or 0. */
unsigned long iomem_start(const char *pattern)
{
	FILE *iomem = fopen("/proc/iomem", "r");
	unsigned long start, found = 0;
	char name[128];

	while (iomem && !found && fscanf(iomem, "%lx-%*x : %127[^\n]", &start, name) == 2)
		if (!fnmatch(pattern, name, 0))
			found = start;
	if (iomem)
		fclose(iomem);
	return found;
}

bool set_online(int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	return write_file(path, online ? "1" : "0");
}

/* It is beside this program, or in the folder that lib.mk installs it to. */
bool insert_module(const char *name, const char *options)
{
	char path[PATH_MAX];
	bool done;
	int fd;

	snprintf(path, sizeof(path), "module/%s.ko", name);
	fd = open(access(path, F_OK) ? basename(path) : path, O_RDONLY);
	if (fd < 0)
		return false;
	done = !syscall(SYS_finit_module, fd, options, 0);
	close(fd);
	return done;
}

bool remove_module(const char *name)
{
	return !syscall(SYS_delete_module, name, O_NONBLOCK);
}

bool mount_debugfs(void)
{
	return !mount("none", DEBUGFS, "debugfs", 0, NULL) || errno == EBUSY;
}
