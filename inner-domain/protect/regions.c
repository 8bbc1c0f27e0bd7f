// SPDX-License-Identifier: GPL-2.0-only
/* What a process has mapped: a sorted array, which grows a frame at a time. */
#include "space.h"

static struct region *nth(const struct space *space, u64 i)
{
	return &space->regions[i / REGIONS_PER_FRAME][i % REGIONS_PER_FRAME];
}

/* The index of the first region that ends above @va, or the number of regions. */
static u64 search(const struct space *space, u64 va)
{
	u64 low = 0, high = space->nr_regions;

	while (low < high) {
		u64 middle = (low + high) / 2;

		if (nth(space, middle)->end <= va)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct region *region_at(struct space *space, u64 va)
{
	u64 i = search(space, va);

	return i < space->nr_regions && nth(space, i)->start <= va ? nth(space, i) : NULL;
}

bool regions_are_free(struct space *space, u64 start, u64 size)
{
	u64 i = search(space, start);

	return is_user_range(start, size) &&
	       (i == space->nr_regions || nth(space, i)->start >= start + size);
}

/* Whether a range has no hole. @kinds gets a bit for each kind in it. */
bool regions_cover(struct space *space, u64 start, u64 end, u32 *kinds)
{
	*kinds = 0;
	for (u64 i = search(space, start); start < end; i++) {
		if (i == space->nr_regions || nth(space, i)->start > start)
			return false;
		*kinds |= BIT(nth(space, i)->kind);
		start = nth(space, i)->end;
	}
	return true;
}

/* A change adds at most two, and a call makes at most four. */
#define REGIONS_PER_CALL	8

bool regions_are_full(const struct space *space)
{
	return space->nr_regions + REGIONS_PER_CALL > HILPS_MAX_REGIONS;
}

/* Make room for @more, and for one call's changes. Fails if the spare frames run out. */
bool regions_reserve(struct space *space, u64 more)
{
	u64 count = space->nr_regions + more + REGIONS_PER_CALL;

	for (u64 i = 0; i * REGIONS_PER_FRAME < count && i < ARRAY_SIZE(space->regions); i++) {
		if (space->regions[i])
			continue;
		if (!records_spare(1))
			return false;
		space->regions[i] = record_alloc(ROLE_RECORDS);
	}
	return true;
}

/* Leaves a copy of the region at @index before it, if there is one. */
static void open_gap(struct space *space, u64 index)
{
	for (u64 i = space->nr_regions++; i > index; i--)
		*nth(space, i) = *nth(space, i - 1);
}

/* Have no region straddle @va. Returns the index of the first one above it. */
static u64 split(struct space *space, u64 va)
{
	u64 i = search(space, va);

	if (i == space->nr_regions || nth(space, i)->start >= va)
		return i;
	open_gap(space, i);
	nth(space, i)->end = va;
	nth(space, i + 1)->start = va;
	return i + 1;
}

static bool continues(const struct region *a, const struct region *b)
{
	return a->end == b->start && a->kind == b->kind && a->prot == b->prot &&
	       (a->kind != REGION_IMAGE || a->origin == b->origin);
}

/* From @first on, drop the empty regions, and merge each that continues the last. */
static void tidy(struct space *space, u64 first)
{
	u64 kept = first;

	for (u64 i = first; i < space->nr_regions; i++) {
		const struct region *region = nth(space, i);

		if (region->kind == REGION_NONE)
			continue;
		if (kept && continues(nth(space, kept - 1), region))
			nth(space, kept - 1)->end = region->end;
		else
			*nth(space, kept++) = *region;
	}
	space->nr_regions = kept;
}

/* In place of whatever is in its range. */
void regions_set(struct space *space, struct region region)
{
	u64 first = split(space, region.start), end = split(space, region.end);

	if (first == end)
		open_gap(space, first);
	for (u64 i = first; i < end; i++)
		nth(space, i)->kind = REGION_NONE;
	*nth(space, first) = region;
	tidy(space, first);
}

void regions_protect(struct space *space, u64 start, u64 end, u32 prot)
{
	u64 first = split(space, start), last = split(space, end);

	for (u64 i = first; i < last; i++)
		nth(space, i)->prot = prot;
	tidy(space, first);
}

void regions_copy(struct space *to, struct space *from)
{
	regions_reserve(to, from->nr_regions);
	for (; to->nr_regions < from->nr_regions; to->nr_regions++)
		*nth(to, to->nr_regions) = *nth(from, to->nr_regions);
}
