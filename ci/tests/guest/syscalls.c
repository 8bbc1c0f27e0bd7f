// SPDX-License-Identifier: GPL-2.0-only
/* syscalls COUNT [ssbd]: make system calls, with speculative store bypass disabled if asked. */
#include <sys/prctl.h>
#include <unistd.h>

#include "check.h"

int main(int argc, char **argv)
{
	pid_t parent = getppid();

	check(argc > 1);
	if (argc > 2)
		check(!prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, PR_SPEC_DISABLE, 0, 0));
	for (int left = atoi(argv[1]); left; left--)
		check(getppid() == parent);
	return 0;
}
