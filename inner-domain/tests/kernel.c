// SPDX-License-Identifier: GPL-2.0-only
#include "checker.h"
#include "kernel.h"
#include "watch.h"

#define VMALLOC_START	0xffffffc001000000ULL

unsigned int pool_frames = POOL_FRAMES;
static u64 next_table = LINEAR_ROOT + FRAME;

static u64 root_for(u64 va)
{
	return va < -slot_size(0) ? LINEAR_ROOT : KERNEL_ROOT;
}

static u64 slot_for(u64 table, u64 va, int level)
{
	return slot_of(table, va / slot_size(level) % SLOTS);
}

static u64 find_entry(u64 va, int last_level)
{
	u64 table = root_for(va);

	for (int level = 1; level < last_level; level++) {
		u64 desc = ram_read(slot_for(table, va, level));

		table = desc & D_ADDRESS;
		if (!d_is_table(desc, level) || !is_ram(table, FRAME))
			return 0;
	}
	return slot_for(table, va, last_level);
}

u64 linear_entry(u64 pa)
{
	return find_entry(pa + LINEAR_OFFSET, 3);
}

bool has_alias(u64 pa)
{
	u64 desc = linear_entry(pa) ? ram_read(linear_entry(pa)) : 0;

	return d_is_leaf(desc, 3) && (desc & (D_ADDRESS | D_CONTIGUOUS)) == pa;
}

u64 image_entry(u64 pa, int level)
{
	return find_entry(pa + IMAGE_OFFSET, level);
}

bool image_maps(u64 pa)
{
	for (int level = 1; level <= 3 && image_entry(pa, level); level++) {
		u64 desc = ram_read(image_entry(pa, level));

		if (d_is_leaf(desc, level))
			return (desc & D_ADDRESS) + (pa + IMAGE_OFFSET) % slot_size(level) == pa;
	}
	return false;
}

static void poke(u64 entry, u64 desc)
{
	ram_write(entry, &desc, sizeof(desc));
}

/* Early boot writes its tables directly. */
static u64 early_entry(u64 va, int last_level)
{
	u64 entry = slot_for(root_for(va), va, 1);

	for (int level = 2; level <= last_level; level++) {
		if (!ram_read(entry)) {
			ledger_add(next_table, table_role(false, level));
			poke(entry, link_to(next_table));
			next_table += FRAME;
		}
		entry = slot_for(ram_read(entry) & D_ADDRESS, va, level);
	}
	return entry;
}

static void early_map(u64 start, u64 end, u64 offset, u64 attributes)
{
	for (u64 pa = start; pa < end; pa += FRAME)
		poke(early_entry(pa + offset, 3), page(pa, attributes));
}

/* Most of RAM has no linear alias here, to keep a walk of all tables short. */
static void map_linear(void)
{
	const u64 attributes = KERNEL_DIRTY | D_DBM;

	early_map(LOW_RAM, EARLY_ROOT + FRAME, LINEAR_OFFSET, attributes);
	early_map(POOL(0), POOL(POOL_FRAMES), LINEAR_OFFSET, attributes);
	early_map(TEXT_BLOCK, TEXT_BLOCK + KB(32), LINEAR_OFFSET, attributes);
	early_map(TEXT_RUN, IMAGE_END, LINEAR_OFFSET, attributes);
	early_map(RODATA, IMAGE_DATA, LINEAR_OFFSET, KERNEL_RO);
	early_map(FAR_POOL(0), FAR_POOL(FAR_POOL_FRAMES), LINEAR_OFFSET, KERNEL_RW);
}

static void map_image(void)
{
	poke(early_entry(TEXT_BLOCK + IMAGE_OFFSET, 2), block(TEXT_BLOCK, KERNEL_EXEC));
	early_map(TEXT_RUN, TEXT_PAGES, IMAGE_OFFSET, KERNEL_EXEC | D_CONTIGUOUS);
	early_map(TEXT_PAGES, RODATA, IMAGE_OFFSET, KERNEL_EXEC);
	early_map(RODATA, IMAGE_DATA, IMAGE_OFFSET, KERNEL_RO);
	early_map(IMAGE_DATA, IMAGE_END, IMAGE_OFFSET, KERNEL_DIRTY);
	set_add(&ledger.text, TEXT_BLOCK, RODATA - TEXT_BLOCK);
}

void kernel_start(enum hilps_mode boot_mode)
{
	mode = boot_mode;
	machine_power_on(mode);
	ledger_add(KERNEL_ROOT, HILPS_ROLE_KERNEL_L1);
	ledger_add(LINEAR_ROOT, HILPS_ROLE_KERNEL_L1);
	map_linear();
	map_image();

	must(CLAIM(KERNEL_L3, VMALLOC_TABLE));
	must(CLAIM(USER_L1, EARLY_ROOT));
	must(CALL(SET_ENTRY, early_entry(VMALLOC_START, 2), link_to(VMALLOC_TABLE)));
	must(CALL(SET_ENTRY, slot_of(VMALLOC_TABLE, SLOTS - 1), page(UART, KERNEL_DIRTY)));
	must(declare_call("path", GUARDED, GUARDED_SIZE, HILPS_GUARD_STRING));

	/* The text was loaded, and patched, through the caches. */
	set_merge(&machine.dirty, &ledger.text);
	set_merge(&machine.old_code, &ledger.text);
}

u64 kernel_lock_down(void)
{
	struct call call = CALL(LOCK_DOWN, boot_registers[HILPS_REG_TCR]);
	struct hilps_reply reply;

	trail_add(&call);
	machine.quiet = true;
	reply = machine_call(call.cpu, call.nr, call.args);
	trail_set_status(reply.status);
	count_call(&call, &reply);
	if (is_refusal(reply.status))
		return reply.status;

	machine.quiet = false;
	machine_observe();
	locked_down = true;
	if (machine.gate_tcr != call.args[0])
		fail("the gate was not given the final TCR");
	check_rules(mode);
	return reply.status;
}

void kernel_boot(enum hilps_mode boot_mode)
{
	kernel_start(boot_mode);
	if (kernel_lock_down())
		fail("a clean kernel failed its lock-down");
}

void kernel_grow_pool(unsigned int frames)
{
	for (; pool_frames < frames; pool_frames++) {
		u64 pa = POOL(pool_frames);

		must(CALL(SET_ENTRY, linear_entry(pa), page(pa, KERNEL_RW)));
	}
}
