// SPDX-License-Identifier: GPL-2.0-only
/* In a guarded page, and only there, a call must land on a landing pad. */
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define PAGE	4096
#define BTI_C	0xd503245f
#define RET	0xd65f03c0

/* Returns the signal that the call ends in, or 0. */
static int call(unsigned int *address)
{
	int status;

	if (!fork()) {
		((void (*)(void))address)();
		_exit(0);
	}
	check(wait(&status) > 0);
	return WTERMSIG(status);
}

int main(void)
{
	unsigned int *code = mmap(NULL, PAGE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	check(code != MAP_FAILED);
	code[0] = BTI_C;
	code[1] = RET;
	code[2] = RET;	/* QEMU 7.2 would reuse its unguarded translation of the other */

	check(!mprotect(code, PAGE, PROT_READ | PROT_EXEC));
	check(call(&code[2]) == 0);

	check(!mprotect(code, PAGE, PROT_READ | PROT_EXEC | PROT_BTI));
	check(call(&code[0]) == 0);
	check(call(&code[1]) == SIGILL);
	return 0;
}
