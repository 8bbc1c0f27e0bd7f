// SPDX-License-Identifier: GPL-2.0-only
/*
 * The GICv3's redistributors. Each reads one table of LPIs, and writes another. Neither
 * holds an address, so the kernel may write them too, but they stay ordinary memory for good.
 *
 * A redistributor has two or four frames of 64 KiB. What is checked in the first is reserved
 * in the others, or is GICv4's own pair of tables, and those never become valid.
 */
#include "dma.h"

#define FRAME_SIZE		0x10000
#define CTLR			0x0
#define CTLR_ENABLE_LPIS	BIT(0)
#define CTLR_RWP		BIT(3)
#define TYPER			0x8
#define TYPER_VLPIS		BIT(1)
#define TYPER_LAST		BIT(4)
#define PROPBASER		0x70
#define PENDBASER		0x78
#define VIRTUAL_VALID		BIT(63)

#define FIRST_LPI		8192
#define MAX_ID_BITS		16

static u64 stride_of(const struct hilps_guard *guard)
{
	return guard->stride ?: (read64(guard, TYPER) & TYPER_VLPIS ? 4 : 2) * FRAME_SIZE;
}

static u64 ids_of(u64 properties)
{
	return BIT(field(properties, 4, 0) + 1);
}

static bool pin_properties(u64 properties)
{
	const u64 ids = ids_of(properties);

	return ids > FIRST_LPI && ids <= BIT(MAX_ID_BITS) &&
	       pin_ordinary(properties & GENMASK(51, 12), ids - FIRST_LPI);
}

static bool pin_tables(const struct hilps_guard *guard, u64 frame)
{
	const u64 properties = read64(guard, frame + PROPBASER);

	return pin_properties(properties) &&
	       pin_ordinary(read64(guard, frame + PENDBASER) & GENMASK(51, 16),
			    ids_of(properties) / 8);
}

/* Redistributors may share one PROPBASER, so a new one can be in use at once. */
static bool is_allowed(const struct hilps_guard *guard, u64 offset, u64 value, unsigned int size)
{
	const u64 reg = offset % FRAME_SIZE, frame = offset - reg;

	if (reg == CTLR && (value & CTLR_ENABLE_LPIS))
		return (read32(guard, offset) & CTLR_ENABLE_LPIS) || pin_tables(guard, frame);
	if (reg < PROPBASER || reg >= PENDBASER + sizeof(u64))
		return true;
	return size == sizeof(u64) &&
	       !(read32(guard, frame + CTLR) & (CTLR_ENABLE_LPIS | CTLR_RWP)) &&
	       (offset % stride_of(guard) != PROPBASER || pin_properties(value));
}

bool check_gicr(const struct hilps_guard *guard, u64 offset, u64 value, unsigned int size)
{
	if (offset % FRAME_SIZE == PROPBASER || offset % FRAME_SIZE == PENDBASER)
		value &= ~VIRTUAL_VALID;
	if (checking() && !is_allowed(guard, offset, value, size))
		return false;
	hw_write_io(guard->registers + offset, value, size);
	return true;
}

bool gicr_adopt(const struct hilps_guard *guard)
{
	u64 type = 0;

	for (u64 at = 0; at < guard->range.end - guard->range.start && !(type & TYPER_LAST);
	     at += stride_of(guard)) {
		type = read64(guard, at + TYPER);
		if ((read32(guard, at + CTLR) & CTLR_ENABLE_LPIS) && !pin_tables(guard, at))
			return false;
	}
	return true;
}
