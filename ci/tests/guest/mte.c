// SPDX-License-Identifier: GPL-2.0-only
/* An access with the wrong tag faults, in both modes, and one with the right tag does not. */
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "check.h"

static sigjmp_buf back;

static void on_fault(int signal, siginfo_t *info, void *context)
{
	siglongjmp(back, info->si_code);
}

static char *with_tag(char *address, unsigned long tag)
{
	return (char *)((unsigned long)address | tag << 56);
}

/* Returns the fault's si_code, or 0. */
static int store(volatile char *address, unsigned long mode)
{
	int code;

	check(!prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE | mode, 0, 0, 0));
	code = sigsetjmp(back, 1);
	if (!code) {
		usleep(1000);	/* the mode must outlast a context switch */
		*address = 1;
		getppid();	/* an asynchronous fault waits for the kernel */
	}
	return code;
}

int main(void)
{
	struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO };
	char *page = mmap(NULL, 16, PROT_READ | PROT_WRITE | PROT_MTE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	check(page != MAP_FAILED && !sigaction(SIGSEGV, &action, NULL));
	asm volatile(".arch armv8.5-a+memtag\nstg %0, [%0]" : : "r" (with_tag(page, 5)) : "memory");

	check(store(with_tag(page, 5), PR_MTE_TCF_SYNC) == 0);
	check(store(with_tag(page, 6), PR_MTE_TCF_SYNC) == SEGV_MTESERR);
	check(store(with_tag(page, 6), PR_MTE_TCF_ASYNC) == SEGV_MTEAERR);
	check(store(with_tag(page, 6), PR_MTE_TCF_NONE) == 0);
	return 0;
}
