// SPDX-License-Identifier: GPL-2.0-only
/* A task can still turn its PAC keys off and on, which changes SCTLR. */
#include <linux/prctl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

#include "isolation.h"

#ifndef PR_PAC_SET_ENABLED_KEYS
static void toggle(long key)
{
	skip("needs PR_PAC_SET_ENABLED_KEYS");
}
#else
/* Not through libc, which may sign its return address with the key that changes. */
static __always_inline long enable_key(long key, bool enable)
{
	register long x0 asm("x0") = PR_PAC_SET_ENABLED_KEYS;
	register long x1 asm("x1") = key;
	register long x2 asm("x2") = enable ? key : 0;
	register long x3 asm("x3") = 0;
	register long x4 asm("x4") = 0;
	register long x8 asm("x8") = SYS_prctl;

	asm volatile("svc #0" : "+r" (x0) : "r" (x1), "r" (x2), "r" (x3), "r" (x4), "r" (x8)
		     : "memory");
	return x0;
}

/* One signature can be 0 by chance, so try many. */
static bool key_signs(long key)
{
	for (long modifier = 0; modifier < 64; modifier++) {
		long pointer = 0;

		if (key == PR_PAC_APIAKEY)
			asm volatile(".arch armv8.3-a\npacia %0, %1"
				     : "+r" (pointer) : "r" (modifier));
		else
			asm volatile(".arch armv8.3-a\npacda %0, %1"
				     : "+r" (pointer) : "r" (modifier));
		if (pointer)
			return true;
	}
	return false;
}

static void toggle(long key)
{
	if (!(getauxval(AT_HWCAP) & HWCAP_PACA)) {
		skip("needs PAC");
		return;
	}
	check(!enable_key(key, false));
	check(!key_signs(key));
	check(!enable_key(key, true));
	check(key_signs(key));
}
#endif

/* The kernel uses this key too, so it changes SCTLR on each entry and exit. */
static void toggle_ia(void)
{
	toggle(PR_PAC_APIAKEY);
}

static void toggle_da(void)
{
	toggle(PR_PAC_APDAKEY);
}

const struct user_case pac_cases[] = {
	{ "pac.toggle_ia",	toggle_ia },
	{ "pac.toggle_da",	toggle_da },
	{}
};
