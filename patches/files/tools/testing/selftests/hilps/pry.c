// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/ioctl.h>

#include "common.h"
#include "pry.h"

void begin_prying(char *folder, const char *subject, const char *link)
{
	char path[PATH_MAX];

	if (strcmp(mode, "enforce"))
		ksft_exit_skip("needs hilps=enforce\n");
	if (shell("hilps-protect --help >/dev/null"))
		ksft_exit_skip("needs hilps-protect\n");

	mount_debugfs();
	if (!insert_module("hilps_spy", "") && errno != EEXIST)
		ksft_print_msg("cannot load hilps_spy.ko: %s\n", strerror(errno));
	if (!realpath(subject, path) || !mkdtemp(folder) || chdir(folder) || symlink(path, link))
		ksft_exit_fail_msg("cannot make a folder: %m\n");
	if (shell("hilps-protect signer-key signer"))
		ksft_exit_fail_msg("cannot make a key\n");
}

void end_prying(const char *folder)
{
	remove_module("hilps_spy");
	shell("rm -r %s", folder);
}

long spy_with(unsigned long command, const struct spy_request *request)
{
	int fd = open(DEBUGFS "/hilps_spy", O_RDONLY);
	long result = ioctl(fd, command, request);

	check(result >= 0);
	close(fd);
	return result;
}

long spy(unsigned long command, uint64_t seed, uint64_t pfn)
{
	return spy_with(command, &(struct spy_request){ seed, pfn });
}

long secrets_in(const void *memory, size_t size, uint64_t seed)
{
	const uint64_t *words = memory;
	long count = 0;

	for (size_t i = 1; i < size / sizeof(*words); i++)
		count += is_secret(words[i - 1], words[i], seed);
	return count;
}

void expect_refusal(const char *call, const char *rule)
{
	char pattern[128];

	snprintf(pattern, sizeof(pattern), "hilps: refused %s rule=%s address=*", call, rule);
	expect_report(rule, pattern);
}
