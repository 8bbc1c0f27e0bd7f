// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linux's driver fills a queue that the ITS never reads. When it moves GITS_CWRITER, pass
 * its commands on to the inner domain's queue, with each ITT moved to the inner domain's arena.
 * The two queues stay in step, and the driver's own lock covers all of this.
 */
#include "dma.h"

#include <linux/bitfield.h>
#include <linux/io.h>
#include <linux/irqchip/arm-gic-v3.h>
#include <linux/slab.h>

#define COMMAND_SIZE	(HILPS_COMMAND_WORDS * sizeof(u64))
#define QUEUE_OFFSET	GENMASK(15, 5)
#define MAPD_VALID	BIT_ULL(63)
#define CHUNK_SIZE	256
#define CHUNKS		(HILPS_ITT_ARENA / CHUNK_SIZE)

static struct its {
	void *queue;
	u64 passed;
	unsigned int entry_size;
	DECLARE_BITMAP(used, CHUNKS);
	u32 devices[CHUNKS];
} *states[HILPS_MAX_IO_GUARDS];

/* It takes the place of a command that is refused. */
static const u64 harmless[HILPS_COMMAND_WORDS] = { GITS_CMD_INVALL };

/* The first write is at boot. A later one puts back what was read, after a suspend. */
static void set_queue(int index, u64 value)
{
	void __iomem *base;
	struct its *its;

	if (states[index]) {
		states[index]->passed = 0;
		return;
	}
	its = kzalloc(sizeof(*its), GFP_KERNEL);
	base = ioremap(hilps_guards[index].range.start, PAGE_SIZE);
	if (!its || !base)
		panic("hilps: no memory for an ITS");
	its->queue = phys_to_virt(GITS_CBASER_ADDRESS(value));
	its->entry_size = FIELD_GET(GITS_TYPER_ITT_ENTRY_SIZE, readq(base + GITS_TYPER)) + 1;
	iounmap(base);
	states[index] = its;
}

static void place_itt(struct its *its, u64 *command)
{
	u64 size = (u64)its->entry_size << ((command[1] & 0x1f) + 1);
	u32 device = command[0] >> 32, count = DIV_ROUND_UP(size, CHUNK_SIZE);
	unsigned long chunk;

	for_each_set_bit(chunk, its->used, CHUNKS)
		if (its->devices[chunk] == device)
			__clear_bit(chunk, its->used);
	if (!(command[2] & MAPD_VALID))
		return;

	chunk = bitmap_find_next_zero_area(its->used, CHUNKS, 0, count, 0);
	if (chunk >= CHUNKS || size > HILPS_MAX_ITT) {
		pr_err("no room for the ITT of device %#x; it will get no MSI\n", device);
		command[2] = 0;
		return;
	}
	bitmap_set(its->used, chunk, count);
	memset32(&its->devices[chunk], device, count);
	command[2] = MAPD_VALID | chunk * CHUNK_SIZE;
}

static bool pass_on(int index, struct its *its, const void *source, unsigned long caller)
{
	u64 *command;

	guard(irqsave)();
	command = memcpy(hilps_args(), source, COMMAND_SIZE);
	if ((u8)command[0] == GITS_CMD_MAPD)
		place_itt(its, command);
	return !hilps_refused(hilps_call_from(caller, HILPS_CALL_IO,
					      HILPS_DMA(HILPS_DMA_ITS_COMMAND, index, 0), 0, 0));
}

bool hilps_its_write(int index, u64 offset, u64 value, unsigned long caller)
{
	struct its *its = states[index];

	if (hilps_guards[index].checker != HILPS_CHECKER_ITS)
		return false;
	if (offset == GITS_CBASER) {
		if (!hilps_refused(hilps_call_from(caller, HILPS_CALL_IO,
						   HILPS_DMA(HILPS_DMA_WRITE, index, sizeof(value)),
						   offset, value)))
			set_queue(index, value);
		return true;
	}
	if (offset != GITS_CWRITER || !its)
		return false;

	while (its->passed != (value & QUEUE_OFFSET) &&
	       (pass_on(index, its, its->queue + its->passed, caller) ||
		pass_on(index, its, harmless, caller)))
		its->passed = (its->passed + COMMAND_SIZE) & QUEUE_OFFSET;
	return true;
}
