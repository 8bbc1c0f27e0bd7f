// SPDX-License-Identifier: GPL-2.0-only
/* What each call must have done, when it is not refused. */
#include <string.h>

#include "call.h"

static u64 stats[HILPS_NR_STATS];

void count_call(const struct call *call, const struct hilps_reply *reply)
{
	if (call->nr < (locked_down ? HILPS_FIRST_BOOT_CALL : HILPS_NR_CALLS))
		stats[call->nr]++;
	if (reply->status && reply->status != STATUS_STOPPED)
		stats[HILPS_NR_CALLS + HILPS_STATUS_RULE(reply->status)]++;
}

static void require(bool done, const char *what)
{
	if (!done)
		fail("the call was not refused, but %s", what);
}

static void note_text(u64 entry, u64 desc, u64 status)
{
	enum hilps_role role = ledger_role(entry & -FRAME);
	int level = level_of(role);

	if (is_user(role) || !d_is_leaf(desc, level) || !is_ram(d_start(desc, level), FRAME))
		return;
	if (!(desc & D_PXN))
		set_add(&ledger.text, d_start(desc, level), d_size(desc, level));
	else if (d_is_writable(desc) && !status && mode == HILPS_MODE_ENFORCE)
		set_remove(&ledger.text, d_start(desc, level), d_size(desc, level));
}

/* Mapping a frame executable in place of its own linear alias first protects that. */
static u64 as_found(u64 old, u64 desc, u64 result)
{
	u64 protected = (old & ~D_DBM) | D_RDONLY;
	bool same_frame = !((old ^ desc) & D_ADDRESS);

	return same_frame && !(desc & D_PXN) && result == protected ? protected : old;
}

static void stored_entry(const struct call *call, const struct hilps_reply *reply, u64 old)
{
	u64 entry = call->args[0], desc = call->args[1], expected = call->args[2];
	bool always = call->nr == HILPS_CALL_SET_ENTRY;

	if (always || old == expected) {
		note_text(entry, desc, reply->status);
		old = as_found(old, desc, reply->result);
	}
	require(reply->result == old, "did not return the old entry");
	require(ram_read(entry) == (always || old == expected ? desc : old),
		"left the wrong entry");
}

static void claimed(const struct call *call)
{
	static const u8 zeroes[FRAME];

	for (u64 i = 0; i < call->args[0]; i++) {
		require(!memcmp(ram_at(call->page[i]), zeroes, FRAME), "a new table is not empty");
		if (mode != HILPS_MODE_OFF || !ledger_role(call->page[i]))
			ledger_add(call->page[i], call->args[1]);
	}
}

static void released(const struct call *call)
{
	for (u64 i = 0; i < call->args[0]; i++)
		if (mode != HILPS_MODE_OFF || ledger_role(call->page[i]))
			ledger_remove(call->page[i]);
}

/* Unless it enforces, a CPU may patch its own argument page, and so the source. */
static void patched(const struct call *call)
{
	u64 pa = call->args[0], size = call->args[1];

	if (mode == HILPS_MODE_ENFORCE || (pa & -FRAME) != ARG_PAGES + call->cpu * FRAME)
		require(!memcmp(ram_at(pa), call->page, size), "did not patch");
}

void check_effect(const struct call *call, const struct hilps_reply *reply, u64 old)
{
	const struct machine_cpu *cpu = &machine.cpus[call->cpu];
	u64 a0 = call->args[0], a1 = call->args[1];

	switch (call->nr) {
	case HILPS_CALL_NULL:
	case HILPS_CALL_STOP:
		break;
	case HILPS_CALL_SET_REGISTER:
		require(a0 < HILPS_NR_REGS && cpu->regs[a0] == a1, "did not set the register");
		break;
	case HILPS_CALL_SWITCH_MM:
		require(cpu->root == (a0 ?: EMPTY_ROOT) && cpu->asid == a1, "did not switch");
		break;
	case HILPS_CALL_SET_ENTRY:
	case HILPS_CALL_CMPXCHG_ENTRY:
		stored_entry(call, reply, old);
		break;
	case HILPS_CALL_CLAIM_TABLES:
		claimed(call);
		break;
	case HILPS_CALL_RELEASE_TABLES:
		released(call);
		break;
	case HILPS_CALL_PATCH_TEXT:
		patched(call);
		break;
	case HILPS_CALL_READ_STAT:
		require(a0 < HILPS_NR_STATS && reply->result == stats[a0], "the count is wrong");
		break;
	default:
		fail("call %#llx is closed or unknown, but was not refused", call->nr);
	}
}
