// SPDX-License-Identifier: GPL-2.0-only
/* An application's ways to the kernel's memory. */
#include "../core/descriptor.h"
#include "../core/frame.h"
#include "app.h"

static bool is_outer_ram(phys_t pa)
{
	return frame_find(pa & PAGE_MASK) && !range_holds(&boot.inner, pa, 1);
}

/*
 * This needs no lock. A table that changes meanwhile may lead anywhere, so each
 * step is checked. Returns NULL unless @va is mapped, to outer RAM.
 */
static const void *translate(u64 va)
{
	u64 desc = kernel_root(va);
	unsigned int level = KERNEL_ROOT_LEVEL - 1;
	phys_t pa;

	if (!desc || ~va >> HILPS_SLOT_SHIFT >= HILPS_KERNEL_SLOTS)
		return NULL;

	do {
		pa = desc_entry(desc, ++level, va);
		if (!is_outer_ram(pa))
			return NULL;
		desc = READ_ONCE(*(u64 *)window(pa));
	} while (desc_is_table(desc, level));

	pa = (desc & DESC_ADDRESS) + va % BIT(level_shift(level));
	return (desc & DESC_VALID) && is_outer_ram(pa) ? window(pa) : NULL;
}

static bool read_pages(void *to, u64 address, size_t size)
{
	while (size) {
		size_t room = PAGE_SIZE - address % PAGE_SIZE, part = size < room ? size : room;
		const void *from = translate(address);

		if (!from)
			return false;
		memcpy(to, from, part);
		to += part;
		address += part;
		size -= part;
	}
	barrier();
	return true;
}

/*
 * No entry leads to a hidden frame, but one that was read a moment ago may. The
 * lock holds the kernel's tables and the roles still until the copy is made.
 */
bool watch_read(void *to, u64 address, size_t size)
{
	bool done;

	if (size > PAGE_SIZE)
		return false;

	if (HILPS_HIDING)
		lock(&kernel_lock);
	done = read_pages(to, address, size);
	if (HILPS_HIDING)
		unlock(&kernel_lock);
	return done;
}

bool watch_is_sealed(u64 address, size_t size)
{
	return range_holds(&boot.rodata, address - boot.image_offset, size);
}

/* Until the seal, the kernel could have turned a frame of its image into a table. */
static bool is_plain(phys_t pa)
{
	enum hilps_role role = frame_find(pa & PAGE_MASK)->role;

	return role == HILPS_ROLE_DATA || role == HILPS_ROLE_SEALED;
}

bool watch_write_sealed(u64 address, const void *from, size_t size)
{
	phys_t pa = address - boot.image_offset;
	bool plain;

	if (!size || size > PAGE_SIZE || !watch_is_sealed(address, size))
		return false;

	lock(&kernel_lock);
	plain = is_plain(pa) && is_plain(pa + size - 1);
	if (plain) {
		memcpy(window(pa), from, size);
		hw_flush_dcache(window(pa), size);
	}
	unlock(&kernel_lock);
	return plain;
}
