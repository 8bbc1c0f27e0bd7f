// SPDX-License-Identifier: GPL-2.0-only
/* What is left of a service that is not linked in, or of a call that a level lacks. */
#include "calls.h"
#include "registers.h"
#include "rule.h"
#include "services.h"

__weak void watch_init(void)
{
}

__weak void watch_refusal(const struct cpu *cpu)
{
}

__weak void dma_lock_down(void)
{
}

__weak void dma_resume(void)
{
}

__weak bool dma_can_revoke(phys_t pa)
{
	return true;
}

__weak void dma_revoke(phys_t pa, bool readers_too)
{
}

static u64 absent(u64 a0, u64 a1, u64 a2)
{
	rule_broken(HILPS_RULE_CALL, false);
	return 0;
}

#define OPTIONAL(name)	__weak __alias(absent) typeof(absent) call_##name

__weak __alias(absent) typeof(absent) set_level_register;

OPTIONAL(mitigate);
OPTIONAL(firmware);
OPTIONAL(set_entries);
OPTIONAL(clear_entries);
OPTIONAL(fork_entries);
OPTIONAL(judge);
OPTIONAL(tell);
OPTIONAL(read_log);
OPTIONAL(check_log);
OPTIONAL(run);
OPTIONAL(copy_user);
OPTIONAL(protect);
OPTIONAL(scc);
OPTIONAL(io);
OPTIONAL(take_key);
