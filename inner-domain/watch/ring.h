/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where entries wait until the log is read. Each CPU has a ring of the acts that
 * it allowed, and loses the oldest. All else is an alert, in one shared ring that
 * loses the newest, so that no flood can push earlier evidence out.
 *
 * Locks, in the order in which they are taken: the log's, the CPUs' rings by
 * their numbers, the alerts'. A CPU also holds its ring's lock while it judges.
 */
#ifndef WATCH_RING_H
#define WATCH_RING_H

#include <hilps/watch.h>

#include "../core/lock.h"

struct ring {
	struct lock lock;
	u16 cpu;
	u32 stride;
	u64 mask;		/* of an index. One slot stays free, to fill in place. */
	u64 head;
	u64 tail;
	u64 limit;		/* the head when this pass over the log began */
	u64 lost;		/* and not yet in the log */
};

extern struct ring *alerts;

void rings_init(void);
/* The CPUs' rings, and then the alerts at boot.nr_cpus. */
struct ring *ring_at(unsigned int index);
void lock_cpu_rings(void);
void unlock_cpu_rings(void);

void ring_add_alert(const struct hilps_act *act, u32 verdict, const void *data, size_t size);
/* The oldest entry of this pass, or NULL. Counts what has been overwritten. */
const struct hilps_entry *ring_peek(struct ring *ring);

static inline struct hilps_entry *ring_slot(const struct ring *ring, u64 index)
{
	return (void *)ring + HILPS_RING_HEADER + (index & ring->mask) * ring->stride;
}

/* Keep the entry at the head, whose act is filled in. */
static inline void ring_push(struct ring *ring, struct hilps_entry *entry, u32 verdict)
{
	entry->time = hw_counter();
	entry->verdict = verdict;
	entry->cpu = this_cpu()->ring->cpu;
	ring->head++;
}

#endif /* WATCH_RING_H */
