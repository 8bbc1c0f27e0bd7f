// SPDX-License-Identifier: GPL-2.0-only
/* Pointer authentication works, and a task can turn its IA key off and on. */
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define POINTER	0x12345678UL

#define apply(instruction, pointer, modifier) ({			\
	unsigned long p = (pointer);					\
	asm volatile(".arch armv8.3-a\n" #instruction " %0, %1"		\
		     : "+r" (p) : "r" ((unsigned long)(modifier)));	\
	p;								\
})

/* A signature is short, so one may be 0 by chance. Eight are not. */
static bool signs(int key)
{
	unsigned long changes = 0;

	for (int i = 0; i < 8; i++)
		changes |= POINTER ^ (key == PR_PAC_APIAKEY ? apply(pacia, POINTER, i) :
							      apply(pacib, POINTER, i));
	return changes;
}

/* The kernel needs IA itself, so each entry and exit goes through the gate while it is off. */
static void toggle(void)
{
	int status;

	check(!prctl(PR_PAC_SET_ENABLED_KEYS, PR_PAC_APIAKEY, 0, 0, 0));
	for (int i = 0; i < 100; i++) {
		usleep(100);
		check(!signs(PR_PAC_APIAKEY) && signs(PR_PAC_APIBKEY));
	}
	if (!fork())
		_exit(signs(PR_PAC_APIAKEY));
	check(wait(&status) > 0 && !status);

	check(!prctl(PR_PAC_SET_ENABLED_KEYS, PR_PAC_APIAKEY, PR_PAC_APIAKEY, 0, 0));
}

/* With "fixed", for a kernel that cannot turn keys off. */
int main(int argc, char **argv)
{
	unsigned long before;
	int status;

	check(getauxval(AT_HWCAP) & HWCAP_PACA);
	check(signs(PR_PAC_APIAKEY));
	before = apply(pacia, POINTER, 0);

	if (argc < 2 || strcmp(argv[1], "fixed"))
		toggle();
	check(signs(PR_PAC_APIAKEY));
	check(apply(autia, before, 0) == POINTER);

	/* A wrong signature spoils the pointer, or with FEAT_FPAC is fatal. */
	if (!fork())
		_exit(apply(autia, before ^ (1UL << 50), 0) == POINTER);
	check(wait(&status) > 0 && (!status || WTERMSIG(status) == SIGILL));
	return 0;
}
