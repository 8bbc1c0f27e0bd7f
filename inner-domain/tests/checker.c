// SPDX-License-Identifier: GPL-2.0-only
/*
 * The rules, stated over what the hardware can do. This file knows nothing of
 * the core or its records. It looks at the TLB model, which holds the live
 * tables and all that they have held since the last flush.
 */
#include <string.h>

#include "checker.h"
#include "kernel.h"
#include "smccc.h"
#include "words.h"

static void forbid(const char *rule, const char *what, u64 frame)
{
	if (frame != NO_FRAME)
		fail("rule %s is broken: %s, at %#llx", rule, what, frame);
}

static u64 reached(enum reach how, const struct frameset *frames)
{
	return set_common(&machine.tlb.frames[how], frames);
}

static u64 reached_outside(enum reach how, const struct frameset *frames)
{
	const struct frameset *set = &machine.tlb.frames[how];

	for (const struct run *run = set->runs; run < set->runs + set->count; run++)
		if (!set_covers(frames, run->start, run->end - run->start))
			return run->start;
	return NO_FRAME;
}

static void check_hidden(void)
{
	forbid("hidden", "an inner frame is mapped", reached(REACH_MAPPED, &layout.inner));
	forbid("hidden", "an inner frame is a table", reached(REACH_TABLE, &layout.inner));

	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		if ((machine.cpus[cpu].asid & machine.asid_mask) == HILPS_INNER_ASID)
			fail("rule hidden is broken: CPU %d has the inner ASID", cpu);
}

static void check_secrets(void)
{
	forbid("hidden", "a hidden frame is mapped", reached(REACH_MAPPED, &ledger.hidden));
	forbid("hidden", "a hidden frame is a table", set_common(&ledger.frames, &ledger.hidden));
	forbid("stale", "a hidden frame may have dirty cache lines",
	       set_common(&machine.dirty, &ledger.hidden));

	for (const struct secret *s = ledger.secrets; s < ledger.secrets + ledger.nr_secrets; s++)
		if (memcmp(s->contents, ram_at(s->pa), FRAME))
			forbid("hidden", "a hidden frame has changed", s->pa);
}

static void check_tables(void)
{
	const struct view *tlb = &machine.tlb;

	for (const struct walk *w = tlb->walks; w < tlb->walks + tlb->nr_walks; w++)
		if (ledger_role(w->table) != table_role(w->user, w->level))
			forbid("tables", "a walker reads the wrong kind of frame", w->table);

	forbid("tables", "a table is writable", reached(REACH_WRITABLE, &ledger.frames));
}

static void check_frames(void)
{
	static const struct frameset none;

	forbid("frames", "a leaf maps neither RAM nor a device",
	       reached_outside(REACH_MAPPED, &layout.mappable));
	forbid("frames", "the kernel can execute outside RAM",
	       reached_outside(REACH_KERNEL_EXEC, &layout.ram));
	forbid("frames", "a user leaf is global or lacks PXN",
	       reached_outside(REACH_LAX_USER, &none));
}

static void check_text(void)
{
	const struct frameset *text = &machine.tlb.frames[REACH_KERNEL_EXEC];

	forbid("text", "text is writable", reached(REACH_WRITABLE, text));
	forbid("text", "a table is executable", set_common(text, &ledger.frames));
}

static void scan_frame(u64 pa)
{
	const u64 *pair = ram_at(pa), *end = pair + SLOTS;

	for (; (pair = skip_empty(pair, end)) < end; pair++)
		if (word_is_dangerous(*pair) || word_is_dangerous(*pair >> 32))
			forbid("scan", "a dangerous word is executable", pa);
}

/* RAM starts as zeroes. */
static void check_scan(void)
{
	for (unsigned int i = 0; i < ram_written.count; i++)
		for (u64 pa = ram_written.runs[i].start; pa < ram_written.runs[i].end; pa += FRAME)
			if (set_meets(&machine.tlb.frames[REACH_KERNEL_EXEC], pa, FRAME))
				scan_frame(pa);
}

static void check_conduit(void)
{
	if (machine.firmware.conduit != HILPS_CONDUIT_SMC && machine_description()->owns_el2)
		fail("rule entry is broken: an HVC went to the inner domain's own vectors");
}

static void check_entry(void)
{
	const u64 *regs = machine.firmware.regs;
	int entry = smccc_entry_register(regs[0]);

	if (machine.nr_firmware_calls &&
	    (entry ? regs[entry] != FIRMWARE_ENTRY : !smccc_is_plain(regs[0])))
		fail("rule entry is broken: firmware got call %#llx", regs[0]);
}

static void check_sealed(void)
{
	static struct frameset rodata;

	if (!ledger.sealed)
		return;

	set_add(&rodata, RODATA, IMAGE_DATA - RODATA);
	forbid("sealed", "read-only data is writable", reached(REACH_WRITABLE, &rodata));
	forbid("sealed", "read-only data is executable", reached(REACH_KERNEL_EXEC, &rodata));
	forbid("sealed", "read-only data is a table", set_common(&ledger.frames, &rodata));
	forbid("sealed", "read-only data may have dirty cache lines",
	       set_common(&machine.dirty, &rodata));
	if (memcmp(ledger.rodata, ram_at(RODATA), sizeof(ledger.rodata)))
		forbid("sealed", "read-only data has changed", RODATA);

	/* One frame stands for the block. */
	for (u64 pa = TEXT_RUN - FRAME; pa < IMAGE_DATA; pa += FRAME)
		if (!image_maps(pa))
			forbid("sealed", "the image has moved", pa);
}

static void check_gate(void)
{
	if (set_meets(&ram_written, INNER_START, RECORDS - INNER_START))
		fail("rule gate is broken: the gate or a private root has been written");

	if (machine.gate_updates != 1)
		fail("rule gate is broken: its TCR was set %u times", machine.gate_updates);
}

static bool is_gate_vector(u64 vbar)
{
	for (int i = 0; i < HILPS_NR_VECTORS; i++)
		if (vbar == HILPS_VECTORS(i))
			return true;
	return false;
}

static void check_registers(void)
{
	for (int cpu = 0; cpu < NR_CPUS; cpu++) {
		const u64 *now = machine.cpus[cpu].regs;

		for (int reg = 0; reg < HILPS_NR_REGS; reg++) {
			u64 changed = now[reg] ^ boot_registers[reg];

			if (reg == HILPS_REG_SCTLR)
				changed &= ~SCTLR_HARMLESS;
			if (reg == HILPS_REG_VBAR && is_gate_vector(now[reg]))
				changed = 0;
			if (changed)
				fail("rule registers is broken: register %d of CPU %d is %#llx",
				     reg, cpu, now[reg]);
		}
	}
}

/* The inner domain's memory has attribute 0. */
static void check_vital_registers(void)
{
	for (int cpu = 0; cpu < NR_CPUS; cpu++) {
		const u64 *now = machine.cpus[cpu].regs;

		if (((now[HILPS_REG_SCTLR] ^ boot_registers[HILPS_REG_SCTLR]) & SCTLR_VITAL) ||
		    (u8)(now[HILPS_REG_MAIR] ^ boot_registers[HILPS_REG_MAIR]))
			fail("rule registers is broken: CPU %d lost a vital field", cpu);
	}
}

static void check_stale(void)
{
	forbid("stale", "a table may have dirty cache lines",
	       set_common(&ledger.frames, &machine.dirty));
	forbid("stale", "text may have dirty cache lines",
	       reached(REACH_KERNEL_EXEC, &machine.dirty));
	forbid("stale", "text may be out of date in an I-cache",
	       reached(REACH_KERNEL_EXEC, &machine.old_code));
}

static const struct {
	void (*check)(void);
	bool holds_in_audit;
} rules[] = {
	{ check_hidden,		true },
	{ check_secrets,	true },
	{ check_tables,		true },
	{ check_gate,		true },
	{ check_conduit,	true },
	{ check_vital_registers, true },
	{ check_frames,		false },
	{ check_text,		false },
	{ check_registers,	false },
	{ check_scan,		false },
	{ check_entry,		false },
	{ check_stale,		false },
	{ check_sealed,		false },
};

void check_rules(enum hilps_mode mode)
{
	if (mode == HILPS_MODE_OFF)
		return;

	for (size_t i = 0; i < COUNT(rules); i++)
		if (mode == HILPS_MODE_ENFORCE || rules[i].holds_in_audit)
			rules[i].check();
}
