// SPDX-License-Identifier: GPL-2.0-only
/* Lay out the inner domain's memory. This runs with the MMU off, and so with aligned accesses. */
#include <hilps/scan.h>

#include "hilps_port.h"

#define ROOT_BLOCK	0x10000

#define TABLE		3ULL
#define ADDRESS		0xfffffffff000ULL
/* AP[1] must be set where there is no EL0, and at EL1 lets it in. */
#define LEAF		(TABLE | 1 << 10 | (HILPS_EL == 1 ? 0 : 1 << 6))
#define READ_ONLY	(1 << 7)
#define SHARED		(3 << 8)
#define NOT_FOR_EL0	(HILPS_EL == 1 ? 1ULL << 54 : 0)
#define NO_EXECUTE	(NOT_FOR_EL0 | 1ULL << (HILPS_EL == 1 ? 53 : 54))

/* With TCR.DS set, the bits of SHARED would be part of the gate's address. */
#define GATE		(LEAF | READ_ONLY | NOT_FOR_EL0)
#define TEXT		(GATE | SHARED)
#define RODATA		(TEXT | NO_EXECUTE)
#define DATA		(LEAF | SHARED | NO_EXECUTE)
#define DEVICE		(LEAF | 1 << 2 | NO_EXECUTE)

u64 hilps_root[HILPS_PAGE_WORDS] __attribute__((__aligned__(HILPS_TTBR0_ROOT_ALIGN)));

static const struct hilps_header *const header = (const void *)&hilps_blob[HILPS_HEADER / 8];
static struct hilps_range spare;
static bool exhausted;
static u64 blob;

static u64 align_up(u64 value, u64 size)
{
	return (value + size - 1) & ~(size - 1);
}

/* Once memory has run out, everything shares what there is, and the load fails at its end. */
static u64 take(u64 size)
{
	u64 start = spare.start;

	size = align_up(size, HILPS_PAGE);
	exhausted |= size > spare.end - start;
	if (!exhausted)
		spare.start += size;
	return start;
}

static u64 *entry_for(u64 table, u64 va, unsigned int level)
{
	return (u64 *)table + (va >> (39 - 9 * level)) % HILPS_PAGE_WORDS;
}

static void map(u64 root, u64 va, u64 pa, u64 size, u64 attributes)
{
	for (u64 done = 0; done < size; done += HILPS_PAGE) {
		u64 table = root;

		for (unsigned int level = 0; level < 3; level++) {
			u64 *entry = entry_for(table, va + done, level);

			if (!*entry)
				*entry = take(HILPS_PAGE) | TABLE;
			if (exhausted)
				return;
			table = *entry & ADDRESS;
		}
		*entry_for(table, va + done, 3) = (pa + done) | attributes;
	}
}

static void map_blob(u64 root, u64 start, u64 end, u64 attributes)
{
	map(root, HILPS_TTBR0_INNER + start, blob + start, end - start, attributes);
}

static void map_window(u64 root, u64 start, u64 size)
{
	map(root, HILPS_TTBR0_WINDOW + start, start, size, DATA);
}

static void build_tables(struct hilps_boot *boot, const struct hilps_port *port)
{
	u64 root = boot->root, size = hilps_records_size(&port->ram);

	*entry_for(root, 0, 0) = (u64)hilps_root | TABLE;
	map(root, HILPS_TTBR0_GATE, boot->gate.start, HILPS_PAGE, GATE);

	map_blob(root, 0, header->text_end, TEXT);
	map_blob(root, header->text_end, header->rodata_end, RODATA);
	map_blob(root, header->gate + HILPS_PAGE, header->end, DATA);
	for (u64 i = 0; i < port->nr_cpus; i++)
		map(root, HILPS_TTBR0_CPU_AREA(i), take(HILPS_CPU_SIZE), HILPS_CPU_SIZE, DATA);
	if (port->console)
		map(root, HILPS_TTBR0_CONSOLE, port->console & ADDRESS, HILPS_PAGE, DEVICE);

	boot->records = take(size);
	map_window(root, boot->records, size);
	map_window(root, port->ram.start, port->ram.end - port->ram.start);

	boot->empty_root = take(HILPS_PAGE);
	boot->idmap_root = take(HILPS_PAGE);
	map(boot->idmap_root, blob, blob, HILPS_PAGE, TEXT);
	if (!exhausted)
		*entry_for(boot->idmap_root, HILPS_TTBR0_INNER, 0) =
			*entry_for(root, HILPS_TTBR0_INNER, 0);
}

static void describe(struct hilps_boot *boot, const struct hilps_port *port)
{
	boot->mode = HILPS_MODE;
	boot->mair = port->mair;
	boot->inner = port->inner;
	boot->gate = (struct hilps_range){ blob + header->gate, blob + header->gate + HILPS_PAGE };
	boot->window_offset = HILPS_TTBR0_WINDOW;
	boot->kernel_roots[0] = (u64)hilps_root;
	boot->user_root_role = HILPS_ROLE_USER_L1;
	boot->arg_pages = (u64)port->args;
	boot->text_start = port->text_start;
	boot->rodata = port->rodata;

	boot->cpu_start[HILPS_START_COLD] = (u64)port->cpu_start;
	boot->cpu_start[HILPS_START_RESUME] = (u64)port->cpu_start;
	boot->kernel_start = (u64)port->cpu_start;
	boot->kernel_resume = (u64)port->cpu_start;
	boot->firmware_entry = blob + header->cpu_entry;
	boot->owns_el2 = true;
	boot->vendor_calls[boot->nr_vendor_calls++] = port->vendor_calls;

	boot->console = port->console ? HILPS_TTBR0_CONSOLE + port->console % HILPS_PAGE : 0;
	boot->console_width = sizeof(u32);

	boot->ram[boot->nr_ram++] = port->ram;
	for (; boot->nr_devices < port->nr_devices; boot->nr_devices++)
		boot->devices[boot->nr_devices] = port->devices[boot->nr_devices];
	for (; boot->nr_cpus < port->nr_cpus; boot->nr_cpus++)
		boot->mpidr[boot->nr_cpus] = port->mpidrs[boot->nr_cpus];
}

/* A dirty line from an earlier stage must not land on what is written past the caches. */
static void wipe(const struct hilps_range *range)
{
	for (u64 line = range->start; line < range->end; line += 16)
		__asm__ volatile("dc civac, %0" : : "r" (line) : "memory");
	__asm__ volatile("dsb sy" : : : "memory");
	for (u64 word = range->start; word < range->end; word += sizeof(u64))
		*(volatile u64 *)word = 0;
}

static bool overlap(const struct hilps_range *a, const struct hilps_range *b)
{
	return a->start < b->end && b->start < a->end;
}

static const char *find_fault(const struct hilps_port *port)
{
	u64 all = port->inner.start | port->inner.end | port->ram.start | port->ram.end |
		  port->text_start | port->rodata.start | port->rodata.end | (u64)port->args;

	if (all % HILPS_PAGE)
		return "an address is not page aligned";
	if (overlap(&port->inner, &port->ram))
		return "the inner domain's memory overlaps the RAM";
	/* That address goes into the gate's page, where it can be executed. */
	if (!hilps_insn_allowed((u32)(u64)hilps_landing_pad))
		return "the landing pad's address is a forbidden instruction";
	if (!port->nr_cpus)
		return "there is no CPU";
	for (unsigned int i = 1; i < port->nr_devices; i++)
		if (port->devices[i].start <= port->devices[i - 1].end)
			return "the devices' ranges touch, or are out of order";
	if (port->nr_root_entries > HILPS_TTBR0_ROOT_ENTRIES)
		return "the address space is larger than 32 GiB";
	if (port->nr_cpus > HILPS_MAX_CPUS || port->nr_devices > HILPS_MAX_DEVICES)
		return "there are too many CPUs or devices";
	if (align_up(port->inner.start + header->end, ROOT_BLOCK) + ROOT_BLOCK >= port->inner.end)
		return "the inner domain's memory is too small";
	return NULL;
}

static u64 fail(const char *cause)
{
	hilps_print("hilps: stopped before loading: ");
	hilps_print(cause);
	hilps_print("\n");
	return 0;
}

u64 hilps_load(const struct hilps_port *port)
{
	const char *fault = find_fault(port);
	struct hilps_boot *boot;

	if (fault)
		return fail(fault);

	wipe(&port->inner);
	blob = port->inner.start;
	for (const u64 *word = hilps_blob; word < hilps_blob_end; word++)
		((volatile u64 *)blob)[word - hilps_blob] = *word;
	*(u64 *)(blob + header->gate + HILPS_TTBR0_LANDINGS) = (u64)hilps_landing_pad;
	for (unsigned int i = 0; i < port->nr_root_entries; i++)
		hilps_root[i] = port->root[i];

	boot = (struct hilps_boot *)(blob + header->boot);
	boot->root = align_up(blob + header->end, ROOT_BLOCK);
	spare = (struct hilps_range){ boot->root + ROOT_BLOCK, port->inner.end };
	describe(boot, port);
	build_tables(boot, port);
	return exhausted ? fail("the inner domain's memory is too small") : boot->firmware_entry;
}

void hilps_enable(void)
{
	__asm__ volatile("dsb sy; ic iallu; dsb nsh; isb" : : : "memory");
	((void (*)(void))(blob + header->boot_entry))();
}
