/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every check goes through refuse_if() or violates(). Both return true when the
 * call must be abandoned, and leave the reason in the reply.
 */
#ifndef CORE_RULE_H
#define CORE_RULE_H

#include "hw.h"

bool rule_broken(enum hilps_rule rule, bool may_audit);
bool rule_hides(phys_t pa, u64 size);

/* Name what the checks that follow are about. */
static inline void examine(u64 address, u64 value)
{
	this_cpu()->subject_address = address;
	this_cpu()->subject_value = value;
}

/* For a check that the records or the gate depend on: it holds in audit mode. */
static inline bool refuse_if(enum hilps_rule rule, bool broken)
{
	return unlikely(broken) && rule_broken(rule, false);
}

/* For any other: audit mode reports it and goes on. */
static inline bool violates(enum hilps_rule rule, bool broken)
{
	return unlikely(broken) && rule_broken(rule, true);
}

#endif /* CORE_RULE_H */
