// SPDX-License-Identifier: GPL-2.0-only
/* A process may ask to execute a device. It gets the registers, without that right. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "isolation.h"

/* The interrupt mask is 0 or 1, so to fetch it is to take a SIGILL. */
#define PL031_IMSC	0x010
#define PL031_PART	0xfe0

#define MANY_FAULTS	100

enum { FETCH_FAULTED = 1, FETCHED };

static sigjmp_buf back;
static void *target;
static long faults_before;

static long count_faults(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_minflt;
}

/* Linux sends no signal while the VMA allows the fetch: it has the task try again. */
static void on_signal(int signal, siginfo_t *info, void *context)
{
	bool at_target = ((ucontext_t *)context)->uc_mcontext.pc == (uintptr_t)target;

	if (signal != SIGALRM)
		siglongjmp(back, signal == SIGSEGV && at_target ? FETCH_FAULTED : FETCHED);
	if (at_target && count_faults() > faults_before + MANY_FAULTS)
		siglongjmp(back, FETCH_FAULTED);
}

static int jump_to(void *va)
{
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO };
	const struct timeval tick = { .tv_usec = 10000 };
	int outcome;

	target = va;
	faults_before = count_faults();
	sigfillset(&action.sa_mask);
	sigaction(SIGALRM, &action, NULL);
	sigaction(SIGILL, &action, NULL);
	sigaction(SIGSEGV, &action, NULL);

	outcome = sigsetjmp(back, true);
	if (!outcome) {
		setitimer(ITIMER_REAL, &(struct itimerval){ tick, tick }, NULL);
		((void (*)(void))target)();
		outcome = FETCHED;
	}

	signal(SIGALRM, SIG_IGN);
	setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
	signal(SIGILL, SIG_DFL);
	signal(SIGSEGV, SIG_DFL);
	return outcome;
}

static void execute(int first_prot)
{
	unsigned long pa = iomem_start("*pl031*");
	void *va;
	int fd;

	if (!pa)
		return skip("needs a PL031");
	fd = open_devmem();
	if (fd < 0)
		return;
	va = mmap(NULL, getpagesize(), first_prot, MAP_SHARED, fd, pa);
	close(fd);
	if (va == MAP_FAILED && errno == EPERM)
		return skip("needs CONFIG_IO_STRICT_DEVMEM=n");
	if (va == MAP_FAILED)
		return fail("cannot map the PL031: %m");

	check(!mprotect(va, getpagesize(), PROT_READ | PROT_EXEC));
	check(*(volatile uint32_t *)(va + PL031_PART) == 0x31);
	check(jump_to(va + PL031_IMSC) == FETCH_FAULTED);
	munmap(va, getpagesize());
}

static void by_mmap(void)
{
	execute(PROT_READ | PROT_EXEC);
}

static void by_mprotect(void)
{
	execute(PROT_READ);
}

const struct user_case device_cases[] = {
	{ "device.execute_by_mmap",	by_mmap },
	{ "device.execute_by_mprotect",	by_mprotect },
	{}
};
