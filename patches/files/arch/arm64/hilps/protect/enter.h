/* SPDX-License-Identifier: GPL-2.0-only */
/* Make a call in which the inner domain runs private code at EL0. */
#ifndef __HILPS_PROTECT_ENTER_H
#define __HILPS_PROTECT_ENTER_H

#include "protect.h"

#include <linux/arm-smccc.h>

#include <asm/daifflags.h>
#include <asm/mte.h>

/* What Linux's vectors would have done. */
static __always_inline void hilps_settle_cpu(void)
{
	if (unlikely(read_sysreg(vbar_el1) == HILPS_VECTORS(HILPS_VECTORS_FIRMWARE)))
		hilps_call(HILPS_CALL_MITIGATE, ARM_SMCCC_ARCH_WORKAROUND_3, 0, hilps_conduit);
	if (alternative_has_cap_unlikely(ARM64_HAS_DIT))
		set_pstate_dit(1);
	mte_disable_tco_entry(current);
}

/*
 * With interrupts off. They must be masked in DAIF alone, or one could not end the
 * run. The FP registers are lost.
 */
static __always_inline u64 hilps_enter(u64 nr, u64 a0, u64 a1, u64 a2)
{
	u64 outcome;

	/* So that the tick counts as user time. */
	current->flags |= PF_VCPU;
	local_daif_mask();
	pmr_sync();
	outcome = hilps_call(nr, a0, a1, a2).result;
	hilps_settle_cpu();
	local_daif_restore(DAIF_PROCCTX_NOIRQ);
	return outcome;
}

/* Once the argument page has been read. This takes the interrupt that has ended the run. */
static __always_inline void hilps_leave(void)
{
	local_irq_enable();
	isb();
	current->flags &= ~PF_VCPU;
}

#endif /* __HILPS_PROTECT_ENTER_H */
