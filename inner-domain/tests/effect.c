// SPDX-License-Identifier: GPL-2.0-only
/* What each call must have done, when it is not refused. */
#include <string.h>

#include "kernel.h"
#include "smccc.h"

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

/* Only an entry address and its context may differ from what the kernel asked for. */
static void called_firmware(const struct call *call)
{
	u64 expected[HILPS_FIRMWARE_REGS], id = (u32)call->firmware[0];
	int entry = smccc_entry_register(id);

	memcpy(expected, call->firmware, sizeof(expected));
	expected[0] = id;
	if (smccc_enters_kernel(call->firmware)) {
		expected[entry] = FIRMWARE_ENTRY;
		expected[entry + 1] = id == CPU_ON ? HILPS_START_COLD : HILPS_START_RESUME;
	}

	require(machine.firmware.conduit == call->args[0], "took the wrong conduit");
	for (int i = 0; i < HILPS_FIRMWARE_REGS; i++) {
		require(machine.firmware.regs[i] == expected[i], "gave firmware a wrong register");
		require(ram_read(firmware_args(call->cpu) + i * sizeof(u64)) == ~expected[i],
			"lost the firmware's answer");
	}
}

static void mitigated(const struct call *call)
{
	const struct firmware_call *made = &machine.firmware;

	require(made->regs[0] == WORKAROUND_2 || made->regs[0] == WORKAROUND_3,
		"is no workaround");
	require(made->regs[0] == call->args[0] && made->regs[1] == call->args[1] &&
		made->conduit == call->args[2], "asked for something else");
}

static void sealed(void)
{
	if (!locked_down || mode == HILPS_MODE_OFF)
		return;

	require(!ledger.sealed, "came a second time");
	ledger.sealed = true;
	memcpy(ledger.rodata, ram_at(RODATA), sizeof(ledger.rodata));
	for (u64 pa = TEXT_BLOCK; pa < IMAGE_DATA; pa += FRAME) {
		require(image_maps(pa), "the image is out of place");
		for (int level = 1; level <= 3 && image_entry(pa, level); level++)
			ledger_pin(image_entry(pa, level));
	}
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
	case HILPS_CALL_MITIGATE:
		mitigated(call);
		break;
	case HILPS_CALL_FIRMWARE:
		called_firmware(call);
		break;
	case HILPS_CALL_SEAL:
		sealed();
		break;
	case HILPS_CALL_SWITCH_MM:
		require(cpu->root == (a0 ?: EMPTY_ROOT) && cpu->asid == a1, "did not switch");
		break;
	case HILPS_CALL_SET_ENTRY:
	case HILPS_CALL_CMPXCHG_ENTRY:
		stored_entry(call, reply, old);
		break;
	case HILPS_CALL_SET_ENTRIES:
	case HILPS_CALL_CLEAR_ENTRIES:
	case HILPS_CALL_FORK_ENTRIES:
		check_list(call);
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
		require(a0 < HILPS_NR_STATS, "there is no such counter");
		require(a0 >= HILPS_FIRST_EVENT || reply->result == stats[a0],
			"the count is wrong");
		break;
	case HILPS_CALL_TELL:
		memcpy((void *)ledger.rodata + (FILTER - RODATA), ram_at(FILTER),
		       IMAGE_DATA - FILTER);
		break;
	case HILPS_CALL_JUDGE:
	case HILPS_CALL_READ_LOG:
	case HILPS_CALL_CHECK_LOG:
		break;
	case HILPS_CALL_TAKE_KEY:
		require(!locked_down, "is for boot only");
		break;
	default:
		fail("call %#llx is closed or unknown, but was not refused", call->nr);
	}
}
