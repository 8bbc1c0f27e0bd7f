// SPDX-License-Identifier: GPL-2.0-only
/* Permissions in table entries are ignored, since TCR.HPD can turn them off. */
#include <assert.h>

#include "layout.h"
#include "ram.h"
#include "walker.h"

void view_clear(struct view *view)
{
	for (int i = 0; i < NR_REACHES; i++)
		view->frames[i].count = 0;
	view->nr_walks = 0;
}

static bool add_walk(struct view *view, struct walk walk)
{
	for (const struct walk *w = view->walks; w < view->walks + view->nr_walks; w++)
		if (w->table == walk.table && w->level == walk.level && w->user == walk.user)
			return false;

	assert(view->nr_walks < MAX_WALKS);
	view->walks[view->nr_walks++] = walk;
	return true;
}

static void add_leaves(struct view *view, u64 desc, struct walk walk, unsigned int count)
{
	u64 start = d_start(desc, walk.level), size = count * d_size(desc, walk.level);

	set_add(&view->frames[REACH_MAPPED], start, size);
	if (d_is_writable(desc))
		set_add(&view->frames[REACH_WRITABLE], start, size);
	if (!(desc & D_PXN))
		set_add(&view->frames[REACH_KERNEL_EXEC], start, size);
	if (walk.user && (!(desc & D_PXN) || !(desc & D_NG)))
		set_add(&view->frames[REACH_LAX_USER], start, size);
}

/* How many leaves from @slot on differ only in mapping the next address. */
static unsigned int run_length(const u64 *slot, const u64 *end, int level)
{
	u64 step = d_size(*slot, level);
	unsigned int n = 1;

	while (slot + n < end && slot[n] == slot[0] + n * step && (slot[n] & D_ADDRESS) >= step)
		n++;
	return n;
}

/* Half of a random run goes by in here, if it is instrumented. */
__attribute__((no_sanitize("address", "undefined")))
const u64 *skip_empty(const u64 *s, const u64 *end)
{
	while (end - s >= 8 && !(s[0] | s[1] | s[2] | s[3] | s[4] | s[5] | s[6] | s[7]))
		s += 8;
	while (s < end && !*s)
		s++;
	return s;
}

static void read_table(struct view *view, struct walk walk)
{
	const u64 *slot = ram_at(walk.table), *end = slot + SLOTS;

	while ((slot = skip_empty(slot, end)) < end) {
		unsigned int count = 1;

		if (d_is_table(*slot, walk.level)) {
			struct walk next = { *slot & D_ADDRESS, walk.level + 1, walk.user };

			view_walk(view, next);
		} else if (d_is_leaf(*slot, walk.level)) {
			count = run_length(slot, end, walk.level);
			add_leaves(view, *slot, walk, count);
		}
		slot += count;
	}
}

void view_walk(struct view *view, struct walk walk)
{
	if (!add_walk(view, walk))
		return;

	set_add(&view->frames[REACH_TABLE], walk.table, FRAME);
	if (is_ram(walk.table, FRAME))
		read_table(view, walk);
}

void view_reread(struct view *view, u64 table)
{
	for (unsigned int i = 0; i < view->nr_walks; i++)
		if (view->walks[i].table == table)
			read_table(view, view->walks[i]);
}
