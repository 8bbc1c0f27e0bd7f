// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "checker.h"
#include "service.h"

#define D_RESERVED	(3ULL << 48)

/* These steps are no calls, but a refusal still counts against its rule. */
static const struct call no_call = { .nr = HILPS_NR_CALLS };

static u64 alias_of(u64 pa)
{
	return linear_entry(pa) ? ram_read(linear_entry(pa)) : 0;
}

static bool is_marked(u64 desc)
{
	return !(desc & D_VALID) && (desc & HILPS_ALIAS_HIDDEN);
}

static void require(bool done, u64 pa, const char *what)
{
	if (!done)
		fail("frame %#llx %s", pa, what);
}

static void check_alias(u64 pa, u64 expected)
{
	require(alias_of(pa) == expected, pa, "has the wrong entry in the linear map");
}

/* The cache model may put a dirty line into the first word. */
static void check_contents(u64 pa, const u8 *before)
{
	require(!memcmp(ram_at(pa + 8), before + 8, FRAME - 8), pa, "has lost its contents");
}

u64 checked_hide(u64 pa, u8 role, u64 note)
{
	bool legal = role >= FIRST_HIDDEN_ROLE && known_hideable(pa);
	bool is_frame = !(pa % FRAME) && is_ram(pa, FRAME);
	u64 alias = is_frame ? alias_of(pa) : 0, digest = ram_digest;
	struct hilps_reply reply;
	u8 before[FRAME];

	if (is_frame)
		memcpy(before, ram_at(pa), FRAME);
	if (is_frame && has_alias(pa))
		alias = (alias & ~(D_ADDRESS | D_VALID)) | HILPS_ALIAS_HIDDEN | note;
	reply = machine_hide(0, pa, role, note);
	machine_observe();
	count_call(&no_call, &reply);

	if (reply.result) {
		require(is_frame && !reply.status, pa, "was hidden against a rule");
		require(!set_meets(&ledger.hidden, pa, FRAME), pa, "was hidden twice");
		require(!ledger_count(pa, USE_MAP), pa, "was hidden, but has a leaf");
		check_alias(pa, alias);
		check_contents(pa, before);
		ledger_hide(pa);
	} else {
		require(is_refusal(reply.status), pa, "was neither hidden nor refused");
		require(!legal, pa, "could have been hidden");
		require(ram_digest == digest, pa, "was refused, but memory has changed");
	}
	if (locked_down)
		check_rules(mode);
	return reply.status;
}

/* The service has written the frame and run it, through a leaf that it has not flushed. */
static void leave_traces(u64 pa)
{
	set_add(&machine.tlb.frames[REACH_MAPPED], pa, FRAME);
	set_add(&machine.dirty, pa, FRAME);
	set_add(&machine.old_code, pa, FRAME);
}

/* An alias leaves new traces at once, which the models cannot tell from the old. */
static void check_traces(u64 pa)
{
	if (!has_alias(pa))
		require(!set_meets(&machine.tlb.frames[REACH_MAPPED], pa, FRAME), pa,
			"may still be in a TLB");
	if (!ledger_count(pa, USE_WRITE))
		require(!set_meets(&machine.dirty, pa, FRAME) &&
			!set_meets(&machine.old_code, pa, FRAME), pa, "may be stale in a cache");
}

void checked_reveal(u64 pa)
{
	const u64 lost = D_ADDRESS | D_RESERVED | D_CONTIGUOUS | HILPS_ALIAS_HIDDEN;
	u64 alias = alias_of(pa);
	u8 before[FRAME];

	require(machine_note(pa) == (is_marked(alias) ? alias & D_ADDRESS : 0), pa,
		"has the wrong note");
	memcpy(before, ram_at(pa), FRAME);
	leave_traces(pa);
	require(!machine_reveal(0, pa).status, pa, "was revealed with a status");
	machine_observe();
	ledger_reveal(pa);

	check_alias(pa, is_marked(alias) ? page(pa, (alias & ~lost) | D_PXN) : alias);
	check_contents(pa, before);
	check_traces(pa);
	check_rules(mode);
}
