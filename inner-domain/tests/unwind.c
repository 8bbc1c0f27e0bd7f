// SPDX-License-Identifier: GPL-2.0-only
/* A count that was left too high or too low shows when everything is undone. */
#include "kernel.h"
#include "service.h"

/* The random tester never names this frame. */
#define SCRATCH		(HIGH_RAM + MB(777))

/* They come first in the ledger. */
#define NR_ROOTS	2

/* Audit mode lets even the sealed image be unmapped. */
static bool stays(u64 entry, unsigned int count)
{
	return mode == HILPS_MODE_ENFORCE && ledger_is_pinned(entry, count);
}

static void empty_table(u64 table)
{
	for (u64 entry = table; entry < table + FRAME; entry += sizeof(u64)) {
		if (!(ram_read(entry) & D_VALID) || stays(entry, 1))
			continue;
		if (ledger_is_pinned(entry, 1))
			checked_call(&CALL(SET_ENTRY, entry, 0));
		else
			must(CALL(SET_ENTRY, entry, 0));
	}
}

static bool is_held(u64 pa)
{
	if (mode == HILPS_MODE_ENFORCE && ledger.sealed)
		return ledger_role(pa) || (pa >= TEXT_BLOCK && pa < IMAGE_DATA);
	return ledger_is_sealed(pa, FRAME);
}

static void release_all(void)
{
	while (ledger.nr_secrets)
		checked_reveal(ledger.secrets[0].pa);
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		must((struct call){ .cpu = cpu, .nr = HILPS_CALL_SWITCH_MM });
	for (unsigned int i = 0; i < ledger.nr_tables; i++)
		empty_table(ledger.tables[i].pa);
	for (unsigned int i = ledger.nr_tables - 1; i >= NR_ROOTS; i--)
		if (!stays(ledger.tables[i].pa, SLOTS))
			must(RELEASE(ledger.tables[i].pa));
}

/* Too many calls to check each in full, and only their status matters here. */
static void quickly(struct call call)
{
	trail_add(&call);
	ram_write(ARG_PAGES, call.page, sizeof(u64));
	if (machine_call(0, call.nr, call.args).status)
		fail("the records are wrong: a frame is not free after everything was undone");
}

static void hide_quickly(u64 pa)
{
	if (pa >= TEXT_BLOCK && pa < IMAGE_DATA)
		return;
	if (machine_hide(0, pa, FIRST_HIDDEN_ROLE, 0).status)
		fail("the records are wrong: %#llx has a reader after everything was undone", pa);
	machine_reveal(0, pa);
}

static void recycle(u64 start, u64 end)
{
	for (u64 pa = start; pa < end; pa += FRAME) {
		if (is_held(pa))
			continue;
		quickly(CALL(SET_ENTRY, SCRATCH, page(pa, KERNEL_RW)));
		quickly(CALL(SET_ENTRY, SCRATCH, page(pa, KERNEL_RO)));
		quickly(CALL(SET_ENTRY, SCRATCH, 0));
		hide_quickly(pa);
		quickly(CLAIM(USER_L3, pa));
		quickly(RELEASE(pa));
	}
}

static void recycle_all(void)
{
	quickly(CLAIM(KERNEL_L3, SCRATCH));
	for (unsigned int i = 0; i < ledger.text.count; i++)
		for (u64 pa = ledger.text.runs[i].start; pa < ledger.text.runs[i].end; pa += FRAME)
			if (!is_held(pa))
				quickly(CALL(SET_ENTRY, SCRATCH, page(pa, KERNEL_RW)));

	recycle(LINEAR_ROOT + FRAME, EARLY_ROOT + FRAME);
	recycle(POOL(0), POOL(pool_frames));
	recycle(FAR_POOL(0), FAR_POOL(FAR_POOL_FRAMES));
	recycle(TEXT_BLOCK, TEXT_BLOCK + KB(32));
	recycle(TEXT_RUN, IMAGE_END);
	recycle(TINY_RAM, TINY_RAM + 2 * FRAME);
	recycle(HIGH_RAM, HIGH_RAM + 2 * FRAME);
	quickly(RELEASE(SCRATCH));
}

static void map_large_spans(void)
{
	quickly(CLAIM(KERNEL_L2, LOW_RAM));
	if (!ledger.sealed) {
		quickly(CALL(SET_ENTRY, LOW_RAM, block(TEXT_BLOCK, KERNEL_RW)));
		quickly(CALL(SET_ENTRY, LOW_RAM, block(TEXT_RUN, KERNEL_RW)));
	}
	quickly(CALL(SET_ENTRY, LOW_RAM, block(FAR_POOL(0), KERNEL_RW | D_CONTIGUOUS)));
	quickly(CALL(SET_ENTRY, LOW_RAM, block(FAR_POOL(0), KERNEL_RO | D_CONTIGUOUS)));
	quickly(CALL(SET_ENTRY, LOW_RAM, block(FAR_POOL(0), KERNEL_RO)));
	quickly(CALL(SET_ENTRY, KERNEL_ROOT, block(HIGH_RAM, KERNEL_RW)));
	quickly(CALL(SET_ENTRY, KERNEL_ROOT, block(HIGH_RAM, KERNEL_RO)));
}

void kernel_unwind(void)
{
	release_all();
	machine.quiet = true;
	recycle_all();
	map_large_spans();
}
