// SPDX-License-Identifier: GPL-2.0-only
/* Refusals. */
#include "rule.h"
#include "services.h"

/* A reply holds the refusal if there is one, and else the first violation. */
bool rule_broken(enum hilps_rule rule, bool may_audit)
{
	bool refuse = !may_audit || boot.mode == HILPS_MODE_ENFORCE;
	struct cpu *cpu = this_cpu();

	if (refuse || !cpu->status) {
		cpu->status = rule | (refuse ? HILPS_REFUSED : HILPS_AUDITED);
		cpu->address = cpu->subject_address;
		cpu->value = cpu->subject_value;
	}
	return refuse;
}

/* Record the rule that the last call broke, if any, and clear the reply for the next. */
void rule_settle(struct cpu *cpu)
{
	if (cpu->status) {
		tally(cpu, HILPS_NR_CALLS + HILPS_STATUS_RULE(cpu->status));
		watch_refusal(cpu);
	}
	cpu->status = 0;
	cpu->address = 0;
	cpu->value = 0;
}

/* Refuse a range that includes any of the inner domain's own frames. */
bool rule_hides(phys_t pa, u64 size)
{
	return refuse_if(HILPS_RULE_GATE, range_overlaps(&boot.gate, pa, size)) ||
	       refuse_if(HILPS_RULE_HIDDEN, range_overlaps(&boot.inner, pa, size));
}
