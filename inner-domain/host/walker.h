/* SPDX-License-Identifier: GPL-2.0-only */
/* A table walker that finds everything that the outer domain can reach. */
#ifndef HOST_WALKER_H
#define HOST_WALKER_H

#include "vmsa.h"

#define MAX_WALKS	512

/* A frame, and what the walker takes it for. */
struct walk {
	u64 table;
	int level;
	bool user;
};

enum reach {
	REACH_MAPPED,
	REACH_WRITABLE,
	REACH_KERNEL_EXEC,
	REACH_TABLE,
	REACH_LAX_USER,		/* by a user leaf that is global or lacks PXN */
	NR_REACHES
};

struct view {
	struct frameset frames[NR_REACHES];
	unsigned int nr_walks;
	struct walk walks[MAX_WALKS];
};

void view_clear(struct view *view);
/* Add a table and all that lies below it, unless the view has that table. */
void view_walk(struct view *view, struct walk walk);
/* Add what a table holds now to what it held before. */
void view_reread(struct view *view, u64 table);

/* The first slot that is not 0, or @end. */
const u64 *skip_empty(const u64 *slot, const u64 *end);

#endif /* HOST_WALKER_H */
