// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each frame of RAM has a chain of the leaves by which devices reach it, so that they
 * can lose it when it changes role. Each table of leaves has a second frame, of links.
 */
#include "../core/services.h"
#include "dma.h"

/* A change of role is refused for a frame with more. */
#define MAX_REVOKED	64

struct link {
	u32 next, previous;	/* IDs, or 0 */
};

/* By number, from 1. One that is free has the next such number in @links. */
struct table {
	u64 *leaves;
	u64 links;
};

static u64 first_free, last_used;

static struct table *table_at(u64 number)
{
	return (struct table *)window(boot.dma_records) + number;
}

/* NULL for a device. */
static u32 *chain_of(phys_t pa)
{
	u32 *chains = (u32 *)table_at(boot.nr_dma_tables);

	for (const struct hilps_range *bank = boot.ram; bank < boot.ram + boot.nr_ram; bank++) {
		if (range_holds(bank, pa, PAGE_SIZE))
			return chains + (pa - bank->start) / PAGE_SIZE;
		chains += (bank->end - bank->start) / PAGE_SIZE;
	}
	return NULL;
}

static u64 *leaf_at(u32 id)
{
	return table_at(id / TABLE_ENTRIES)->leaves + id % TABLE_ENTRIES;
}

static struct link *link_at(u32 id)
{
	return (struct link *)window(table_at(id / TABLE_ENTRIES)->links) + id % TABLE_ENTRIES;
}

/* A table keeps its number in its frame's record. */
static u32 leaf_id(const u64 *leaf)
{
	phys_t pa = address_of(leaf);

	return frame_find(pa & PAGE_MASK)->refs * TABLE_ENTRIES + pa % PAGE_SIZE / sizeof(*leaf);
}

bool chains_add_table(phys_t table, phys_t links)
{
	u64 number = first_free ?: last_used + 1;

	if (number >= boot.nr_dma_tables)
		return false;
	if (first_free)
		first_free = table_at(number)->links;
	else
		last_used++;
	*table_at(number) = (struct table){ window(table), links };
	frame_find(table)->refs = number;
	return true;
}

/* It has no valid leaf. Returns the frame of its links. */
phys_t chains_remove_table(phys_t table)
{
	u64 number = frame_find(table)->refs;
	phys_t links = table_at(number)->links;

	table_at(number)->links = first_free;
	first_free = number;
	return links;
}

void leaf_link(u64 *leaf, u64 desc)
{
	u32 *chain = chain_of(desc & DESC_ADDRESS), id = leaf_id(leaf);

	if (chain) {
		*link_at(id) = (struct link){ *chain, 0 };
		if (*chain)
			link_at(*chain)->previous = id;
		*chain = id;
	}
	WRITE_ONCE(*leaf, desc);
}

/* It keeps its address, for the kernel to look up. The SMMU has yet to forget it. */
void leaf_unlink(u64 *leaf)
{
	u32 *chain = chain_of(*leaf & DESC_ADDRESS);
	const struct link *link = link_at(leaf_id(leaf));

	if (!(*leaf & DESC_VALID))
		return;
	WRITE_ONCE(*leaf, *leaf & ~DESC_VALID);
	if (!chain)
		return;
	*(link->previous ? &link_at(link->previous)->next : chain) = link->next;
	if (link->next)
		link_at(link->next)->previous = link->previous;
}

/* The frame is changing, so its chain can no longer grow. */
bool dma_can_revoke(phys_t pa)
{
	unsigned int count = 0;

	if (!boot.nr_dma_tables)
		return true;
	lock(&smmu_lock);
	for (u32 id = *chain_of(pa); id && count <= MAX_REVOKED; id = link_at(id)->next)
		count++;
	unlock(&smmu_lock);
	return count <= MAX_REVOKED;
}

void dma_revoke(phys_t pa, bool readers_too)
{
	bool any = false;

	if (!boot.nr_dma_tables)
		return;
	lock(&smmu_lock);
	for (u32 id = *chain_of(pa), next; id; id = next) {
		next = link_at(id)->next;
		if (readers_too || desc_is_writable(*leaf_at(id))) {
			leaf_unlink(leaf_at(id));
			any = true;
		}
	}
	for (u64 i = 0; i < boot.nr_guards && any; i++)
		if (boot.guards[i].checker == HILPS_CHECKER_SMMU)
			smmu_forget_all(&boot.guards[i]);
	unlock(&smmu_lock);
}
