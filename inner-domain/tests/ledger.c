// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "ledger.h"

struct ledger ledger;

static struct table *find(u64 pa)
{
	for (unsigned int i = 0; i < ledger.nr_tables; i++)
		if (ledger.tables[i].pa == pa)
			return &ledger.tables[i];
	return NULL;
}

void ledger_add(u64 pa, enum hilps_role role)
{
	if (find(pa))
		fail("%#llx became a table twice", pa);
	if (ledger.nr_tables == MAX_TABLES)
		fail("the ledger is full");
	ledger.tables[ledger.nr_tables++] = (struct table){ pa, role };
	set_add(&ledger.frames, pa, FRAME);
}

void ledger_remove(u64 pa)
{
	struct table *table = find(pa);

	if (!table)
		fail("%#llx was released, but was no table", pa);
	*table = ledger.tables[--ledger.nr_tables];
	set_remove(&ledger.frames, pa, FRAME);
}

enum hilps_role ledger_role(u64 pa)
{
	const struct table *table = find(pa);

	return table ? table->role : HILPS_ROLE_DATA;
}

void ledger_hide(u64 pa)
{
	struct secret *secret = &ledger.secrets[ledger.nr_secrets];

	if (ledger.nr_secrets++ == MAX_HIDDEN)
		fail("the ledger is full");
	secret->pa = pa;
	memcpy(secret->contents, ram_at(pa), FRAME);
	set_add(&ledger.hidden, pa, FRAME);
}

void ledger_reveal(u64 pa)
{
	for (unsigned int i = 0; i < ledger.nr_secrets; i++)
		if (ledger.secrets[i].pa == pa)
			ledger.secrets[i] = ledger.secrets[--ledger.nr_secrets];
	set_remove(&ledger.hidden, pa, FRAME);
}

bool ledger_is_pinned(u64 entry, unsigned int count)
{
	for (unsigned int i = 0; i < ledger.nr_pins; i++)
		if (ledger.pins[i] - entry < count * sizeof(u64))
			return true;
	return false;
}

void ledger_pin(u64 entry)
{
	if (ledger.nr_pins == MAX_PINS)
		fail("the ledger is full");
	if (!ledger_is_pinned(entry, 1))
		ledger.pins[ledger.nr_pins++] = entry;
}

static unsigned int uses(u64 desc, int level, u64 pa)
{
	if (d_is_table(desc, level))
		return (desc & D_ADDRESS) == pa ? USE_LINK : 0;
	if (!d_is_leaf(desc, level) || pa - d_start(desc, level) >= d_size(desc, level))
		return 0;
	return USE_MAP | (d_is_writable(desc) ? USE_WRITE : 0) | (desc & D_PXN ? 0 : USE_EXEC);
}

unsigned int ledger_count(u64 pa, enum use use)
{
	unsigned int count = 0;

	for (const struct table *t = ledger.tables; t < ledger.tables + ledger.nr_tables; t++) {
		const u64 *slot = ram_at(t->pa), *end = slot + SLOTS;
		int level = level_of(t->role);

		for (; (slot = skip_empty(slot, end)) < end; slot++)
			count += !!(uses(*slot, level, pa) & use);
	}
	return count;
}
