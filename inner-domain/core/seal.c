// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "sealed" rule. The frames of the kernel's read-only data take a role that
 * they never leave, and the entries that lead to them, and to the kernel's text,
 * are pinned.
 */
#include "calls.h"
#include "descriptor.h"
#include "role.h"
#include "rule.h"
#include "seal.h"
#include "services.h"

/* Linux maps its image with blocks where it can, which needs about six. */
#define MAX_PINS	32

/* Runs of entries, by their physical addresses. Under kernel_lock. */
static struct hilps_range pins[MAX_PINS];
static unsigned int nr_pins;

/* With the contiguous hint, an entry also translates its neighbours' addresses. */
bool seal_pins(phys_t entry, u64 desc)
{
	bool group = (desc & DESC_VALID) && (desc & DESC_CONT);
	u64 size = sizeof(desc) << (group ? CONT_SHIFT : 0);

	for (unsigned int i = 0; i < nr_pins; i++)
		if (range_overlaps(&pins[i], entry & ~(size - 1), size))
			return true;
	return false;
}

static bool pin(phys_t entry)
{
	struct hilps_range *run = pins;

	while (run < pins + nr_pins && run->end != entry)
		run++;
	if (refuse_if(HILPS_RULE_SEALED, run == pins + MAX_PINS))
		return false;

	if (run == pins + nr_pins)
		pins[nr_pins++] = (struct hilps_range){ entry, entry };
	run->end += sizeof(u64);
	return true;
}

/* Whether a neighbour's contiguous hint gives this entry's address another meaning. */
static bool is_shadowed(phys_t entry, unsigned int level)
{
	const u64 *group = window(entry & ~((sizeof(u64) << CONT_SHIFT) - 1));
	u64 span = DESC_ADDRESS & ~(BIT(level_shift(level) + CONT_SHIFT) - 1);
	u64 desc = READ_ONCE(*(u64 *)window(entry));

	for (unsigned int i = 0; i < BIT(CONT_SHIFT); i++) {
		u64 other = READ_ONCE(group[i]);

		if ((other & DESC_VALID) && (other & DESC_CONT) &&
		    ((other ^ desc) & (span | DESC_CONT)))
			return true;
	}
	return false;
}

/* Pin the way to one page of the image, which must be mapped where it belongs. */
static bool pin_page(phys_t pa)
{
	u64 va = pa + boot.image_offset;
	u64 desc = kernel_root(va);
	unsigned int level = KERNEL_ROOT_LEVEL - 1;

	do {
		phys_t entry = desc_entry(desc, ++level, va);

		desc = READ_ONCE(*(u64 *)window(entry));
		examine(entry, desc);
		if (seal_pins(entry, 0))
			continue;
		if (refuse_if(HILPS_RULE_SEALED, is_shadowed(entry, level)) || !pin(entry))
			return false;
	} while (desc_is_table(desc, level));

	return !refuse_if(HILPS_RULE_SEALED, !(desc & DESC_VALID) ||
			  (desc & DESC_ADDRESS) + va % BIT(level_shift(level)) != pa);
}

/* DATA -> SEALED. The kernel has made it read-only, so no alias is left to remove. */
static bool seal_frame(phys_t pa)
{
	struct frame *frame = frame_find(pa);
	struct role_change change;

	examine(pa, frame->role);
	if (refuse_if(HILPS_RULE_SEALED, frame->role != HILPS_ROLE_DATA) ||
	    refuse_if(HILPS_RULE_STALE, !role_begin(&change, pa, HILPS_ROLE_SEALED)))
		return false;

	if (refuse_if(HILPS_RULE_SEALED, change.alias)) {
		role_cancel(&change);
		return false;
	}
	dma_revoke(pa, false);
	role_commit(&change);
	return true;
}

static bool seal(void)
{
	phys_t pa;

	for (pa = boot.text_start; pa < boot.rodata.end; pa += PAGE_SIZE)
		if (!pin_page(pa))
			return false;

	for (pa = boot.rodata.start; pa < boot.rodata.end; pa += PAGE_SIZE) {
		if (!seal_frame(pa)) {
			for (phys_t done = boot.rodata.start; done < pa; done += PAGE_SIZE)
				role_drop(done, HILPS_ROLE_SEALED);
			return false;
		}
	}
	role_flush();
	hw_flush_dcache(window(boot.rodata.start), boot.rodata.end - boot.rodata.start);
	return true;
}

/* The last step of boot: the work is bounded by the size of the image. */
u64 call_seal(u64 a0, u64 a1, u64 a2)
{
	if (!checking())
		return 0;

	lock(&kernel_lock);
	if (!refuse_if(HILPS_RULE_CALL, nr_pins) && !seal())
		nr_pins = 0;
	unlock(&kernel_lock);
	return 0;
}
