// SPDX-License-Identifier: GPL-2.0-only
/* Run the cases of hilps_test.ko. module/main.c describes their transcripts. */
#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "isolation.h"

#define MODULE	"hilps_test"
#define DEBUGFS	"/sys/kernel/debug"

/* It is beside this program, or in the folder that lib.mk installs it to. */
static int open_module(void)
{
	char program[PATH_MAX] = "";
	int fd;

	if (readlink("/proc/self/exe", program, sizeof(program) - 1) < 0 ||
	    chdir(dirname(program)))
		return -1;
	fd = open(MODULE ".ko", O_RDONLY);
	return fd >= 0 ? fd : open("module/" MODULE ".ko", O_RDONLY);
}

static int is_case(const struct dirent *file)
{
	return file->d_type == DT_REG;
}

/* Returns the number of cases, or -1. */
int module_load(struct dirent ***cases)
{
	int fd = open_module(), ret;
	char options[32];

	if (fd < 0)
		return -1;
	snprintf(options, sizeof(options), "mode=%s", mode);
	ret = syscall(SYS_finit_module, fd, options, 0);
	close(fd);

	if (ret || (access(DEBUGFS "/" MODULE, F_OK) && mount("none", DEBUGFS, "debugfs", 0, NULL)))
		return -1;
	return scandir(DEBUGFS "/" MODULE, cases, is_case, alphasort);
}

void module_unload(void)
{
	if (syscall(SYS_delete_module, MODULE, O_NONBLOCK))
		perror("# cannot unload " MODULE);
}

static void follow(char *line)
{
	const char *verb = strsep(&line, " ");

	if (line && !strcmp(verb, "skipped")) {
		skip(line);
	} else if (line && !strcmp(verb, "log")) {
		const char *rule = strsep(&line, " ");

		expect_report(rule, line ?: "");
	} else {
		fail("%s", line ?: verb);
	}
}

void module_run(const char *name)
{
	char path[PATH_MAX], transcript[16384] = "", *rest = transcript;

	snprintf(path, sizeof(path), DEBUGFS "/" MODULE "/%s", name);
	check(read_file(path, transcript, sizeof(transcript)));
	while (rest && *rest)
		follow(strsep(&rest, "\n"));
}
