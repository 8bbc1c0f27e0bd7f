// SPDX-License-Identifier: GPL-2.0-only
#include <assert.h>
#include <string.h>

#include "frameset.h"

/* The index of the first run that ends at @pa or later. */
static unsigned int find(const struct frameset *set, u64 pa)
{
	unsigned int low = 0, high = set->count;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (set->runs[middle].end < pa)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Replace the runs from @first up to @last with @run. */
static void splice(struct frameset *set, unsigned int first, unsigned int last, struct run run)
{
	unsigned int next = first + (run.start < run.end);

	assert(set->count < MAX_RUNS);
	if (next != last)
		memmove(&set->runs[next], &set->runs[last], (set->count - last) * sizeof(run));
	if (next != first)
		set->runs[first] = run;
	set->count += next - last;
}

void set_add(struct frameset *set, u64 start, u64 size)
{
	struct run run = { start, start + size };
	unsigned int first = find(set, start), last;

	for (last = first; last < set->count && set->runs[last].start <= run.end; last++) {
		if (set->runs[last].start < run.start)
			run.start = set->runs[last].start;
		if (set->runs[last].end > run.end)
			run.end = set->runs[last].end;
	}
	splice(set, first, last, run);
}

void set_remove(struct frameset *set, u64 start, u64 size)
{
	unsigned int i;
	struct run whole;

	set_add(set, start, size);
	i = find(set, start);
	whole = set->runs[i];
	splice(set, i, i + 1, (struct run){ start + size, whole.end });
	splice(set, i, i, (struct run){ whole.start, start });
}

void set_merge(struct frameset *to, const struct frameset *from)
{
	for (unsigned int i = 0; i < from->count; i++)
		set_add(to, from->runs[i].start, from->runs[i].end - from->runs[i].start);
}

void set_copy(struct frameset *to, const struct frameset *from)
{
	to->count = from->count;
	memcpy(to->runs, from->runs, from->count * sizeof(from->runs[0]));
}

bool set_meets(const struct frameset *set, u64 start, u64 size)
{
	unsigned int i = find(set, start + 1);

	return i < set->count && set->runs[i].start < start + size;
}

bool set_covers(const struct frameset *set, u64 start, u64 size)
{
	unsigned int i = find(set, start);

	return i < set->count && set->runs[i].start <= start && start < set->runs[i].end &&
	       size <= set->runs[i].end - start;
}

u64 set_common(const struct frameset *a, const struct frameset *b)
{
	const struct run *x = a->runs, *y = b->runs;

	while (x < a->runs + a->count && y < b->runs + b->count) {
		if (x->end <= y->start)
			x++;
		else if (y->end <= x->start)
			y++;
		else
			return x->start > y->start ? x->start : y->start;
	}
	return NO_FRAME;
}
