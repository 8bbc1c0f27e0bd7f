// SPDX-License-Identifier: GPL-2.0-only
/* Dispatch and count the calls. */
#include "calls.h"
#include "rule.h"

#define CALL_ROW(id, name)	call_##name,

static u64 (*const handlers[HILPS_NR_CALLS])(u64 a0, u64 a1, u64 a2, u64 a3) = {
	HILPS_CALLS(CALL_ROW)
};

static void count(struct cpu *cpu, unsigned int stat)
{
	WRITE_ONCE(cpu->stats[stat], cpu->stats[stat] + 1);
}

void domain_call(u64 a0, u64 a1, u64 a2, u64 a3, u64 nr)
{
	u64 nr_open = phase == PHASE_BOOT ? HILPS_NR_CALLS : HILPS_FIRST_BOOT_CALL;
	struct cpu *cpu = this_cpu();

	cpu->reply = (struct hilps_reply){ 0 };
	examine(a0, nr < nr_open ? a1 : nr);

	if (!refuse_if(HILPS_RULE_CALL, nr >= nr_open)) {
		count(cpu, nr);
		cpu->reply.result = handlers[nr](a0, a1, a2, a3);
	}
	if (unlikely(cpu->reply.status))
		count(cpu, HILPS_NR_CALLS + HILPS_STATUS_RULE(cpu->reply.status));
}

u64 call_null(u64 a0, u64 a1, u64 a2, u64 a3)
{
	return 0;
}

u64 call_stop(u64 tcr, u64 a1, u64 a2, u64 a3)
{
	hw_stop(tcr);
}

u64 call_read_stat(u64 index, u64 a1, u64 a2, u64 a3)
{
	u64 sum = 0;

	if (refuse_if(HILPS_RULE_CALL, index >= HILPS_NR_STATS))
		return 0;
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		sum += READ_ONCE(hw_cpu(i)->stats[index]);
	return sum;
}
