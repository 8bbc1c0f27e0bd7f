// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "call.h"
#include "checker.h"

#define NAME(id, name)	#name,

const char *const call_names[HILPS_NR_CALLS] = { HILPS_CALLS(NAME) };
const char *const rule_names[HILPS_NR_RULES] = { HILPS_RULES(NAME) };

enum hilps_mode mode;
bool locked_down;
bool oracle_is_blind;

struct snapshot {
	struct machine_cpu cpus[NR_CPUS];
	u64 digest;
	u64 nr_firmware_calls;
	u64 entry;	/* what the first argument points at, if anything */
};

static void take_snapshot(struct snapshot *before, const struct call *call)
{
	u64 pa = call->args[0];

	memcpy(before->cpus, machine.cpus, sizeof(before->cpus));
	before->digest = ram_digest;
	before->nr_firmware_calls = machine.nr_firmware_calls;
	before->entry = pa % sizeof(u64) || !is_ram(pa, sizeof(u64)) ? 0 : ram_read(pa);
}

static void check_status(const struct call *call, u64 status)
{
	u64 kind = status - HILPS_STATUS_RULE(status);
	bool stopped = status == STATUS_STOPPED, asked = call->nr == HILPS_CALL_STOP;

	if (stopped != asked)
		fail("stop must stop the core, and nothing else may");
	if (!status || stopped)
		return;
	if (HILPS_STATUS_RULE(status) >= HILPS_NR_RULES ||
	    !(kind == HILPS_REFUSED || (kind == HILPS_AUDITED && mode == HILPS_MODE_AUDIT)))
		fail("status %#llx makes no sense", status);
}

static void check_firmware_count(const struct call *call, u64 status, const struct snapshot *before)
{
	bool asked = call->nr == HILPS_CALL_FIRMWARE || call->nr == HILPS_CALL_MITIGATE;
	u64 count = machine.nr_firmware_calls - before->nr_firmware_calls;

	if (count != (asked && !is_refusal(status)))
		fail("the firmware was called %llu times", count);
}

/* Since nothing has changed, the oracle can judge the call after the event. */
static void check_refusal(const struct call *call, const struct snapshot *before)
{
	if (ram_digest != before->digest)
		fail("a refused call changed memory");
	if (memcmp(before->cpus, machine.cpus, sizeof(before->cpus)))
		fail("a refused call changed a register");
	if (!oracle_is_blind && known_legal(call))
		fail("a legal call was refused");
}

struct hilps_reply checked_call(const struct call *call)
{
	struct hilps_reply reply;
	struct snapshot before;

	trail_add(call);
	ram_write(ARG_PAGES + call->cpu * FRAME, call->page, sizeof(call->page));
	ram_write(firmware_args(call->cpu), call->firmware, sizeof(call->firmware));
	if (takes_list(call)) {
		ram_write(list_args(call->cpu), call->list, sizeof(call->list));
		predict_list(call);
	}
	take_snapshot(&before, call);
	reply = machine_call(call->cpu, call->nr, call->args);
	trail_set_status(reply.status);
	machine_observe();

	check_status(call, reply.status);
	check_firmware_count(call, reply.status, &before);
	count_call(call, &reply);
	if (is_refusal(reply.status))
		check_refusal(call, &before);
	else
		check_effect(call, &reply, before.entry);
	if (locked_down)
		check_rules(mode);
	return reply;
}

u64 must(struct call call)
{
	struct hilps_reply reply = checked_call(&call);

	if (reply.status)
		fail("%s should have succeeded", call_names[call.nr]);
	return reply.result;
}
