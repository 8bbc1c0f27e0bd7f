// SPDX-License-Identifier: GPL-2.0-only
/*
 * A secure payload's SMC is its way back to the monitor, which later enters it
 * elsewhere, so it cannot be made from in here. Nor need it be: EL3's inner
 * domain enters this level only with the MMU as this inner domain left it.
 */
#include "../ttbr0.h"

#define INSN_SMC	0xd4000003

const struct insn_range level_insns[] = {
	{ INSN_SMC, INSN_SMC },
	WRITE_CRM(1, 4, 7, 8, 8),	/* AT for EL2 and EL3, in TF-A's backtrace; undefined */
	WRITE_CRM(1, 6, 7, 8, 8),
	WRITE_CRM(3, 7, 14, 2, 2),	/* the secure timer */
	{}
};

void level_cpu_start(void)
{
	write_sysreg(boot.empty_root, ttbr1_el1);
}

void level_lock_down(void)
{
}
