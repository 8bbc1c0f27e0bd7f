// SPDX-License-Identifier: GPL-2.0-only
/* Dispatch and count the calls. */
#include "calls.h"
#include "rule.h"

#define CALL_ROW(id, name)	call_##name,

static u64 (*const handlers[HILPS_NR_CALLS])(u64 a0, u64 a1, u64 a2) = {
	HILPS_CALLS(CALL_ROW)
};

static __always_inline u64 dispatch(u64 a0, u64 a1, u64 a2, u64 nr)
{
	examine(a0, a1);
	tally(this_cpu(), nr);
	return handlers[nr](a0, a1, a2);
}

static __noinline u64 boot_call(u64 a0, u64 a1, u64 a2, u64 nr)
{
	examine(a0, nr);
	if (refuse_if(HILPS_RULE_CALL, nr >= HILPS_NR_CALLS || phase != PHASE_BOOT))
		return 0;
	return dispatch(a0, a1, a2, nr);
}

u64 domain_call(u64 a0, u64 a1, u64 a2, u64 nr)
{
	if (unlikely(nr >= HILPS_FIRST_BOOT_CALL))
		return boot_call(a0, a1, a2, nr);
	return dispatch(a0, a1, a2, nr);
}

void domain_reply(struct hilps_reply *reply, u64 result)
{
	struct cpu *cpu = this_cpu();

	*reply = (struct hilps_reply){ cpu->status, result, cpu->address, cpu->value };
	rule_settle(cpu);
}

u64 call_null(u64 a0, u64 a1, u64 a2)
{
	return 0;
}

u64 call_stop(u64 tcr, u64 a1, u64 a2)
{
	hw_stop(tcr);
}

u64 call_read_stat(u64 index, u64 a1, u64 a2)
{
	u64 sum = 0;

	if (refuse_if(HILPS_RULE_CALL, index >= HILPS_NR_STATS))
		return 0;
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		sum += READ_ONCE(hw_cpu(i)->stats[index]);
	return sum;
}
