// SPDX-License-Identifier: GPL-2.0-only
/* The service's one call. */
#include "../core/calls.h"
#include "scc.h"

__weak u64 pager_evict(struct scc *scc, u64 va, phys_t pa)
{
	rule_broken(HILPS_RULE_CALL, false);
	return HILPS_FAILED;
}

/* This does not wait, since another core may be running the module. */
static struct scc *hold(u64 handle)
{
	struct scc *scc;

	lock(&protect_lock);
	scc = record_find(handle, ROLE_SCC);
	if (refuse_if(HILPS_RULE_CALL, !scc) || refuse_if(HILPS_RULE_CALL, !try_lock(&scc->busy)))
		scc = NULL;
	unlock(&protect_lock);
	return scc;
}

static u64 operate(struct scc *scc, u64 op, u64 a, u64 b)
{
	if (op == HILPS_SCC_END)
		return scc_end(scc);
	if (refuse_if(HILPS_RULE_RESUME, scc->state == SCC_STOPPED))
		return HILPS_FAILED;
	if (op == HILPS_SCC_INVOKE)
		return scc_invoke(scc, a);
	if (op == HILPS_SCC_RESUME)
		return scc_resume(scc, a, b);

	examine(a, b);
	if (refuse_if(HILPS_RULE_CALL, a % PAGE_SIZE))
		return HILPS_FAILED;
	if (op == HILPS_SCC_LOAD)
		return scc_load(scc, a, b);
	return op == HILPS_SCC_MAP ? scc_map(scc, a, b) : pager_evict(scc, a, b);
}

u64 call_scc(u64 what, u64 a, u64 b)
{
	u64 op = what & ~PAGE_MASK, outcome;
	struct scc *scc;

	if (refuse_if(HILPS_RULE_CALL, op > HILPS_SCC_END))
		return HILPS_FAILED;
	if (op == HILPS_SCC_OPEN)
		return scc_open();

	scc = hold(what & PAGE_MASK);
	if (!scc)
		return HILPS_FAILED;
	outcome = operate(scc, op, a, b);
	/* The record of a module that has ended may be another's by now. */
	if (op != HILPS_SCC_END || outcome != HILPS_DONE)
		unlock(&scc->busy);
	return outcome;
}
