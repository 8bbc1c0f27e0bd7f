// SPDX-License-Identifier: GPL-2.0-only
/* Reach a process's memory as it would itself. */
#include "space.h"

/* Why an access that needs @prot has found no page. */
u64 memory_fault(struct space *space, u64 va, u32 prot)
{
	const struct region *region = region_at(space, va);
	bool allowed = region && region->prot && !(prot & ~(region->prot | PROT_READ));
	u64 page = (va & PAGE_MASK) | (prot & PROT_WRITE ? HILPS_FOR_WRITE : 0);

	if (!allowed)
		return HILPS_BAD_ADDRESS | page;
	return HILPS_NEEDS_PAGE | page | (region->kind == REGION_SHARED ? HILPS_SHARED_PAGE : 0);
}

/* @pointer is good to the end of the page. */
u64 memory_find(struct space *space, u64 va, bool write, void **pointer)
{
	const u64 *entry = va < user_limit() ? tree_find(space->roots[TREE_PAGES], va) : NULL;
	u64 desc = entry ? *entry : 0;

	if (!(desc & DESC_VALID) || (write && (desc & DESC_RDONLY)))
		return memory_fault(space, va, write ? PROT_WRITE : PROT_READ);
	*pointer = window(desc & DESC_ADDRESS) + va % PAGE_SIZE;
	return HILPS_DONE;
}

static u64 transfer(struct space *space, u64 va, void *buffer, u64 size, bool write)
{
	while (size) {
		u64 room = PAGE_SIZE - va % PAGE_SIZE, part = size < room ? size : room;
		void *pointer;
		u64 outcome = memory_find(space, va, write, &pointer);

		if (outcome)
			return outcome;
		memcpy(write ? pointer : buffer, write ? buffer : pointer, part);
		buffer += part;
		va += part;
		size -= part;
	}
	barrier();
	return HILPS_DONE;
}

u64 memory_read(struct space *space, u64 va, void *to, u64 size)
{
	return transfer(space, va, to, size, false);
}

u64 memory_write(struct space *space, u64 va, const void *from, u64 size)
{
	return transfer(space, va, (void *)from, size, true);
}
