// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "ring.h"

_Static_assert(sizeof(struct ring) <= HILPS_RING_HEADER, "a ring's header is too small");

struct ring *alerts;

/* Its memory is zeroed. Returns where the next one starts. */
static struct ring *ring_init(struct ring *ring, u64 slots, u32 stride)
{
	ring->mask = slots - 1;
	ring->stride = stride;
	return (void *)ring + HILPS_RING_HEADER + slots * stride;
}

void rings_init(void)
{
	struct ring *next = window(boot.rings);

	for (unsigned int i = 0; i < boot.nr_cpus; i++) {
		next->cpu = i;
		hw_cpu(i)->ring = next;
		next = ring_init(next, boot.ring_slots, sizeof(struct hilps_entry));
	}
	alerts = next;
	ring_init(alerts, boot.ring_slots / 4, HILPS_ALERT_SIZE);
}

struct ring *ring_at(unsigned int index)
{
	return index < boot.nr_cpus ? hw_cpu(index)->ring : alerts;
}

void lock_cpu_rings(void)
{
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		lock(&hw_cpu(i)->ring->lock);
}

void unlock_cpu_rings(void)
{
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		unlock(&hw_cpu(i)->ring->lock);
}

void ring_add_alert(const struct hilps_act *act, u32 verdict, const void *data, size_t size)
{
	struct hilps_entry *entry;

	lock(&alerts->lock);
	entry = ring_slot(alerts, alerts->head);
	if (alerts->head - alerts->tail < alerts->mask) {
		entry->act = *act;
		entry->size = size < HILPS_DATA_SIZE ? size : HILPS_DATA_SIZE;
		if (size)
			memcpy(entry + 1, data, entry->size);
		ring_push(alerts, entry, verdict);
	} else {
		alerts->lost++;
	}
	unlock(&alerts->lock);
}

const struct hilps_entry *ring_peek(struct ring *ring)
{
	if (ring->head - ring->tail > ring->mask) {
		ring->lost += ring->head - ring->tail - ring->mask;
		ring->tail = ring->head - ring->mask;
	}
	return ring->tail < ring->limit ? ring_slot(ring, ring->tail) : NULL;
}
