// SPDX-License-Identifier: GPL-2.0-only
/* The physical address map, and the way from an address to its records. */
#include "frame.h"

struct lock kernel_lock;

static struct bank banks[HILPS_MAX_RAM];

static u64 *bank_init(struct bank *bank, const struct hilps_range *range, u64 *next)
{
	struct ordinary_ram *ram = &bank->ram;

	bank->range = *range;
	for (enum span_size size = 0; size < NR_SPAN_SIZES; size++) {
		bank->spans[size] = next;
		next = bank_span(bank, range->end - 1, size) + SPAN_WORDS;
	}

	ram->first = range->start >> PAGE_SHIFT;
	ram->size = (range->end - range->start) >> PAGE_SHIFT;
	ram->inner_first = (boot.inner.start >> PAGE_SHIFT) - ram->first;
	ram->inner_size = (boot.inner.end - boot.inner.start) >> PAGE_SHIFT;
	ram->spans = bank->spans[SPAN_4K];
	ram->frames = (struct frame *)next;
	return next + (ram->size * sizeof(struct frame) + sizeof(*next) - 1) / sizeof(*next);
}

/* Zeroed records say that every frame is unmapped data. */
void frames_init(void)
{
	u64 *next = window(boot.records);

	for (u64 i = 0; i < boot.nr_ram; i++)
		next = bank_init(&banks[i], &boot.ram[i], next);
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		hw_cpu(i)->bank = banks;
}

/* The index of the first range that ends above @pa, or else of the last one. */
static u64 range_search(const struct hilps_range *ranges, u64 count, phys_t pa)
{
	u64 low = 0;

	while (count > 1) {
		u64 half = count / 2;

		if (ranges[low + half - 1].end <= pa) {
			low += half;
			count -= half;
		} else {
			count = half;
		}
	}
	return low;
}

/* The bank that holds all of a range, or NULL. */
const struct bank *bank_find(phys_t pa, u64 size)
{
	const struct bank *bank = this_cpu()->bank;

	if (likely(range_holds(&bank->range, pa, size)))
		return bank;

	bank = &banks[range_search(boot.ram, boot.nr_ram, pa)];
	if (!range_holds(&bank->range, pa, size))
		return NULL;
	this_cpu()->bank = bank;
	return bank;
}

bool overlaps_ram(phys_t pa, u64 size)
{
	return range_overlaps(&boot.ram[range_search(boot.ram, boot.nr_ram, pa)], pa, size);
}

bool is_device(phys_t pa, u64 size)
{
	u64 i = range_search(boot.devices, boot.nr_devices, pa);

	return range_holds(&boot.devices[i], pa, size);
}

bool overlaps_guard(phys_t pa, u64 size)
{
	for (u64 i = 0; i < boot.nr_guards; i++)
		if (range_overlaps(&boot.guards[i].range, pa, size))
			return true;
	return false;
}

struct frame *frame_search(phys_t pa)
{
	const struct bank *bank = bank_find(pa, PAGE_SIZE);

	return bank && !(pa & ~PAGE_MASK) ? bank_frame(bank, pa) : NULL;
}

bool frame_wait(struct frame *frame, enum hilps_role role)
{
	if (READ_ONCE(frame->role) == role)
		count_wait();

	for (; READ_ONCE(frame->role) == role; hw_relax())
		if (frame_try_lock(frame, role))
			return true;
	return false;
}
