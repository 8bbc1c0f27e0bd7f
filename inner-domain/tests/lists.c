// SPDX-License-Identifier: GPL-2.0-only
/* What the calls that take a list must do, store by store. */
#include <string.h>

#include "kernel.h"

#define D_WAS_DIRTY	(1ULL << 55)

static u64 parent[SLOTS], child[SLOTS];

static bool is_frame(u64 pa)
{
	return !(pa % FRAME) && is_ram(pa, FRAME);
}

static void fork_slot(unsigned int slot)
{
	u64 *desc = &parent[slot];

	if (*desc & D_VALID) {
		if (!(*desc & D_RDONLY))
			*desc |= D_WAS_DIRTY;
		*desc = (*desc | D_RDONLY) & ~D_DBM;
	}
	child[slot] = *desc & D_VALID ? *desc & ~D_AF : *desc;
}

static bool is_well_formed(const struct call *call)
{
	return is_frame(call->args[0]) && call->args[1] && call->args[1] <= longest_list(call) &&
	       (call->nr != HILPS_CALL_FORK_ENTRIES ||
		(is_frame(call->args[2]) && call->args[2] != call->args[0]));
}

void predict_list(const struct call *call)
{
	if (!is_well_formed(call))
		return;

	memcpy(parent, ram_at(call->args[0]), FRAME);
	if (call->nr == HILPS_CALL_FORK_ENTRIES)
		memcpy(child, ram_at(call->args[2]), FRAME);

	for (u64 i = 0; i < call->args[1]; i++) {
		if (call->nr == HILPS_CALL_SET_ENTRIES)
			parent[listed_slot(call->list[2 * i])] = call->list[2 * i + 1];
		else if (call->nr == HILPS_CALL_CLEAR_ENTRIES)
			parent[listed_slot(call->list[i])] = 0;
		else
			fork_slot(listed_slot(call->list[i]));
	}
}

void check_list(const struct call *call)
{
	u64 own_page = list_args(call->cpu) & -FRAME;
	bool forks = call->nr == HILPS_CALL_FORK_ENTRIES;

	if (!is_well_formed(call))
		fail("a malformed list was not refused");
	/* With no checks, a list can overwrite itself. */
	if (mode == HILPS_MODE_OFF && (call->args[0] == own_page || call->args[2] == own_page))
		return;

	if (memcmp(parent, ram_at(call->args[0]), FRAME))
		fail("the list left the wrong entries");
	if (forks && memcmp(child, ram_at(call->args[2]), FRAME))
		fail("the list gave the child the wrong entries");
}
