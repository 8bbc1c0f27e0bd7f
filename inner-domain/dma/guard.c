// SPDX-License-Identifier: GPL-2.0-only
/* Writes to guarded registers, and what their checkers share. */
#include "../core/entry.h"
#include "dma.h"

#define CHECKER_ROW(id, name)	check_##name,

static typeof(check_none) *const checkers[] = { HILPS_CHECKERS(CHECKER_ROW) };
static struct lock guard_lock;

bool check_none(const struct hilps_guard *guard, u64 offset, u64 value, unsigned int size)
{
	return false;
}

static u64 as_leaf(phys_t pa)
{
	return pa | DESC_TABLE | DESC_NG | DESC_PXN | DESC_UXN;
}

void unpin_ordinary(phys_t pa, u64 size)
{
	for (phys_t page = pa & PAGE_MASK; page < pa + size; page += PAGE_SIZE)
		leaf_put(HILPS_ROLE_USER_L3, as_leaf(page));
}

/*
 * Count a device as a writer of a small range, which then cannot change role. Fails,
 * with a refusal, unless it is all memory that the kernel could write itself.
 */
bool pin_ordinary(phys_t pa, u64 size)
{
	examine(pa, size);
	if (refuse_if(HILPS_RULE_DMA, !size || (pa | size | (pa + size)) > DESC_ADDRESS))
		return false;

	for (phys_t page = pa & PAGE_MASK; page < pa + size; page += PAGE_SIZE) {
		if (!leaf_get(HILPS_ROLE_USER_L3, as_leaf(page))) {
			unpin_ordinary(pa & PAGE_MASK, page - (pa & PAGE_MASK));
			return !refuse_if(HILPS_RULE_DMA, true);
		}
	}
	return true;
}

static bool is_access(const struct hilps_guard *guard, u64 offset, u64 size)
{
	return size - 1 < sizeof(u64) && !(size & (size - 1)) && !(offset % size) &&
	       offset < guard->range.end - guard->range.start;
}

/* Audit mode makes the write as it stands, unless the inner domain itself relies on the device. */
void guard_write(const struct hilps_guard *guard, u64 offset, u64 value, u64 size)
{
	bool done;

	if (refuse_if(HILPS_RULE_CALL, !is_access(guard, offset, size)))
		return;
	value &= GENMASK(8 * size - 1, 0);

	lock(&guard_lock);
	done = checkers[guard->checker](guard, offset, value, size);
	if (!done && !(this_cpu()->status & HILPS_REFUSED)) {
		examine(guard->range.start + offset, value);
		if (!refuse_if(HILPS_RULE_DMA, guard->checker == HILPS_CHECKER_SMMU) &&
		    !violates(HILPS_RULE_DMA, true))
			hw_write_io(guard->registers + offset, value, size);
	}
	unlock(&guard_lock);
}

void guard_command(const struct hilps_guard *guard)
{
	if (refuse_if(HILPS_RULE_CALL, guard->checker != HILPS_CHECKER_ITS))
		return;
	lock(&guard_lock);
	its_command(guard);
	unlock(&guard_lock);
}
