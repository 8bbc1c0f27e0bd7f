/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every check goes through refuse_if() or violates(). Both return true when the
 * call must be abandoned, and leave the reason in the reply.
 */
#ifndef CORE_RULE_H
#define CORE_RULE_H

#include "hw.h"

__cold bool rule_broken(enum hilps_rule rule, bool may_audit);
void rule_settle(struct cpu *cpu);
bool rule_hides(phys_t pa, u64 size);

/* Name what the checks that follow are about. */
static inline void examine(u64 address, u64 value)
{
	struct cpu *cpu = this_cpu();

	cpu->subject_address = address;
	cpu->subject_value = value;
}

/* For a check that the records or the gate depend on: it holds in audit mode. */
static __always_inline bool refuse_if(enum hilps_rule rule, bool broken)
{
	if (unlikely(broken))
		rule_broken(rule, false);
	return broken;
}

/* For any other: audit mode reports it and goes on. */
static inline bool violates(enum hilps_rule rule, bool broken)
{
	return unlikely(broken) && rule_broken(rule, true);
}

#endif /* CORE_RULE_H */
