// SPDX-License-Identifier: GPL-2.0-only
/* The operations that lmbench has no program for. hilps-bench runs this. */
#define _GNU_SOURCE
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>

#include "counters.h"
#include "meter.h"

#define PAGE		4096
#define MIB		(1UL << 20)
#define PARAMETERS	"/sys/module/hilps_bench/parameters/"

#define check(done)	((done) ? (void)0 : err(EXIT_FAILURE, "%s", #done))

static const char *sized(const char *name, unsigned long size)
{
	static char text[64];

	snprintf(text, sizeof(text), "%s_%lu", name, size);
	return text;
}

/* In small pages, which are the hard case. */
static char *touch(size_t size)
{
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	check(memory != MAP_FAILED);
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += PAGE)
		memory[at] = 1;
	return memory;
}

static pid_t spawn(void)
{
	pid_t child = fork();

	check(child >= 0);
	return child;
}

static void reap_all(void)
{
	int status;

	while (wait(&status) > 0)
		if (status)
			errx(EXIT_FAILURE, "a child failed with status %#x", status);
}

/* Children wait in this until the parent has closed its end. */
static void wait_on(const int *pipe_ends)
{
	char byte;

	close(pipe_ends[1]);
	check(read(pipe_ends[0], &byte, 1) == 0);
}

static void command(unsigned long operations, char **words)
{
	struct reading start = meter_start();

	if (!spawn()) {
		check(freopen("/dev/null", "w", stdout));
		execvp(words[1], words + 1);
		err(EXIT_FAILURE, "cannot run %s", words[1]);
	}
	reap_all();
	meter_stop(start, words[0], operations);
}

/* For each page. Both fork and munmap meet pages that have just been written. */
static void memory(unsigned long mib, char **words)
{
	size_t size = mib * MIB;
	struct reading start = meter_start();
	char *pages = touch(size);
	int release[2];

	meter_stop(start, sized("touch", mib), size / PAGE);

	start = meter_start();
	check(!munmap(pages, size));
	meter_stop(start, sized("munmap", mib), size / PAGE);

	touch(size);
	check(!pipe(release));
	start = meter_start();
	if (!spawn()) {
		wait_on(release);
		_exit(EXIT_SUCCESS);
	}
	meter_stop(start, sized("fork", mib), size / PAGE);
	close(release[1]);
	reap_all();
}

/* For each page, from the first fork to the last exit, with all alive at once. */
static void processes(unsigned long count, char **words)
{
	struct reading start = meter_start();
	int ready[2], release[2];

	check(!pipe(ready) && !pipe(release));
	for (unsigned long i = 0; i < count; i++) {
		if (!spawn()) {
			touch(MIB);
			close(ready[1]);
			wait_on(release);
			_exit(EXIT_SUCCESS);
		}
	}
	wait_on(ready);
	close(release[1]);
	reap_all();
	meter_stop(start, sized("processes", count), count * MIB / PAGE);
}

static void module(unsigned long count, char **words)
{
	int fd = open(words[0], O_RDONLY);
	struct reading start = meter_start();

	check(fd >= 0);
	for (unsigned long i = 0; i < count; i++) {
		check(!syscall(SYS_finit_module, fd, "", 0));
		check(!syscall(SYS_delete_module, "hilps_bench", O_NONBLOCK));
	}
	meter_stop(start, "module", count);
}

static void ask_for_vmalloc(unsigned long count)
{
	int fd = open(PARAMETERS "vmalloc", O_WRONLY);

	check(fd >= 0 && dprintf(fd, "%lu", count) > 0);
}

static void vmalloc(unsigned long count, char **words)
{
	struct reading start = meter_start();

	ask_for_vmalloc(count);
	meter_stop(start, "vmalloc", count);
}

static void fault(unsigned long count)
{
	touch(count * PAGE);
}

/* Have a process on each CPU do the same at once, and count the waits for a lock. */
static void compete(const char *name, void (*work)(unsigned long), unsigned long count)
{
	long cpus = sysconf(_SC_NPROCESSORS_ONLN);
	unsigned long before = read_counter("lock_waits");
	int go[2];

	check(!pipe(go));
	for (int cpu = 0; cpu < cpus; cpu++) {
		cpu_set_t set;

		if (spawn())
			continue;
		CPU_ZERO(&set);
		CPU_SET(cpu, &set);
		check(!sched_setaffinity(0, sizeof(set), &set));
		wait_on(go);
		work(count);
		_exit(EXIT_SUCCESS);
	}
	close(go[1]);
	reap_all();
	printf("waits %s %lu %lu\n", name, read_counter("lock_waits") - before, count * cpus);
	fflush(stdout);
}

/* Kernel mappings do share a lock, which shows that the count can rise. */
static void change_kernel_mappings(unsigned long count)
{
	int fd = open(PARAMETERS "remap", O_WRONLY);

	check(fd >= 0 && dprintf(fd, "%lu", count) > 0);
}

static void contention(unsigned long count, char **words)
{
	compete("faults", fault, count);
	compete("kernel_mappings", change_kernel_mappings, count / 4);
}

/* The host reads the instructions from QEMU, once the machine is off. */
static void be_init(void)
{
	mkdir("/sys", 0755);
	check(!mount("sys", "/sys", "sysfs", 0, NULL));
	printf("booted %lu %lu\n", read_counter("calls"), read_counter("tlb_flushes"));
	fflush(stdout);
	tcdrain(STDOUT_FILENO);
	check(!reboot(RB_POWER_OFF));
}

static const struct {
	const char *name;
	void (*run)(unsigned long number, char **words);
	int words;
	const char *usage;
} modes[] = {
	{ "command",	command,	2, "OPERATIONS NAME PROGRAM [ARGUMENT...]" },
	{ "memory",	memory,		0, "MIB" },
	{ "processes",	processes,	0, "COUNT" },
	{ "module",	module,		1, "COUNT hilps_bench.ko" },
	{ "vmalloc",	vmalloc,	0, "COUNT" },
	{ "contention",	contention,	0, "PAGES" },
};

int main(int argc, char **argv)
{
	const size_t nr_modes = sizeof(modes) / sizeof(*modes);
	unsigned long number = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;

	if (getpid() == 1)
		be_init();

	for (size_t i = 0; i < nr_modes && number; i++) {
		if (!strcmp(argv[1], modes[i].name) && argc >= 3 + modes[i].words) {
			modes[i].run(number, argv + 3);
			return EXIT_SUCCESS;
		}
	}
	for (size_t i = 0; i < nr_modes; i++)
		fprintf(stderr, "usage: measure %s %s\n", modes[i].name, modes[i].usage);
	return EXIT_FAILURE;
}
