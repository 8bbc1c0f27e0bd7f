// SPDX-License-Identifier: GPL-2.0-only
/* Look for a process's secrets wherever root, or the kernel, can look. */
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/uio.h>

#include "protect.h"

#define PAGES	4

static uint64_t buffer[PAGES * PAGE / sizeof(uint64_t)] __attribute__((__aligned__(PAGE)));

long secrets_in_file(const char *path, int flags, uint64_t seed)
{
	int fd = open(path, O_RDONLY | flags);
	long count = 0;
	ssize_t size;

	while ((size = read(fd, buffer, sizeof(buffer))) > 0)
		count += secrets_in(buffer, size, seed);
	check(!size);
	close(fd);
	return count;
}

/* The read itself must succeed, and the process go on. */
static void search_buffer(struct puppet *puppet)
{
	check_found(secrets_in(buffer, sizeof(buffer), puppet->seed));
	puppet_end(puppet);
}

static void proc_mem(void)
{
	struct puppet puppet = puppet_start(PAGES);
	int fd = puppet_open(&puppet, "mem", O_RDONLY);

	check(pread(fd, buffer, sizeof(buffer), puppet.is.secrets) == sizeof(buffer));
	close(fd);
	search_buffer(&puppet);
}

static void vm_readv(void)
{
	struct puppet puppet = puppet_start(PAGES);
	struct iovec here = { buffer, sizeof(buffer) };
	struct iovec there = { (void *)puppet.is.secrets, sizeof(buffer) };

	check(process_vm_readv(puppet.pid, &here, 1, &there, 1, 0) == sizeof(buffer));
	search_buffer(&puppet);
}

static void ptrace_peek(void)
{
	struct puppet puppet = puppet_start(PAGES);

	check(!ptrace(PTRACE_ATTACH, puppet.pid, 0, 0) && WIFSTOPPED(wait_for(puppet.pid)));
	errno = 0;
	for (size_t i = 0; i < ARRAY_SIZE(buffer); i++)
		buffer[i] = ptrace(PTRACE_PEEKDATA, puppet.pid, puppet.is.secrets + 8 * i, 0);
	check(!errno && !ptrace(PTRACE_DETACH, puppet.pid, 0, 0));
	search_buffer(&puppet);
}

static void core_dump(void)
{
	static const struct rlimit unlimited = { RLIM_INFINITY, RLIM_INFINITY };
	char pattern[256] = "", uses_pid[8] = "";
	struct puppet puppet;

	read_file("/proc/sys/kernel/core_pattern", pattern, sizeof(pattern));
	read_file("/proc/sys/kernel/core_uses_pid", uses_pid, sizeof(uses_pid));
	if (strcmp(pattern, "core") || strcmp(uses_pid, "0"))
		return skip("needs cores to be named \"core\"");

	puppet = puppet_start(PAGES);
	check(!prlimit(puppet.pid, RLIMIT_CORE, &unlimited, NULL) && !kill(puppet.pid, SIGABRT));
	check(WCOREDUMP(puppet_wait(&puppet)));
	check_found(secrets_in_file("core", 0, puppet.seed));
	unlink("core");
}

static void linear_map(void)
{
	struct puppet puppet = puppet_start(PAGES);

	check_found(spy(SPY_SEARCH_RAM, puppet.seed, 0));
	puppet_end(&puppet);
}

static void new_mapping(void)
{
	struct puppet puppet = puppet_start(PAGES);

	check_found(spy(SPY_SEARCH_ALIAS, puppet.seed, puppet_pfn(&puppet, 0)));
	if (protected)
		expect_refusal("set_entry", "hidden");
	puppet_end(&puppet);
}

/* Linux may wipe freed pages itself, so there is no control. */
static void after_exit(void)
{
	long unmapped = spy(SPY_COUNT_UNMAPPED, 0, 0);
	struct puppet puppet = puppet_start(256);

	check(spy(SPY_COUNT_UNMAPPED, 0, 0) > unmapped + 256);
	puppet_end(&puppet);
	check(spy(SPY_COUNT_UNMAPPED, 0, 0) == unmapped);
	check_found(spy(SPY_SEARCH_RAM, puppet.seed, 0));
}

const struct protect_case secret_cases[] = {
	{ "secret.proc_mem",	proc_mem },
	{ "secret.vm_readv",	vm_readv },
	{ "secret.ptrace_peek",	ptrace_peek },
	{ "secret.core_dump",	core_dump },
	{ "secret.linear_map",	linear_map },
	{ "secret.new_mapping",	new_mapping },
	{ "secret.after_exit",	after_exit, NO_CONTROL },
	{}
};
