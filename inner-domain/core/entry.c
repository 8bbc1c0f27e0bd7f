// SPDX-License-Identifier: GPL-2.0-only
/* Stores to table entries. */
#include "calls.h"
#include "descriptor.h"
#include "entry.h"
#include "rule.h"
#include "seal.h"

bool entry_get(enum hilps_role table, u64 desc)
{
	if (!(desc & DESC_VALID))
		return true;
	if (!desc_is_table(desc, role_level(table)))
		return leaf_get(table, desc);
	return !refuse_if(HILPS_RULE_TABLES, desc & DESC_TABLE_RES0) &&
	       table_get(desc & DESC_ADDRESS, role_child(table));
}

static void entry_put(enum hilps_role table, u64 desc)
{
	if (!(desc & DESC_VALID))
		return;
	if (desc_is_table(desc, role_level(table)))
		table_put(desc & DESC_ADDRESS, role_child(table));
	else
		leaf_put(table, desc);
}

/* Atomic, since the hardware sets the access and dirty bits at any time. */
static u64 store(u64 *entry, u64 desc, const u64 *expected)
{
	u64 old;

	if (!expected)
		return __atomic_exchange_n(entry, desc, __ATOMIC_RELAXED);
	old = *expected;
	__atomic_compare_exchange_n(entry, &old, desc, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
	return old;
}

/* The new reference is taken before the store, and the old one dropped after. */
static u64 replace(enum hilps_role table, phys_t pa, u64 desc, const u64 *expected)
{
	u64 *entry = window(pa);
	u64 old = READ_ONCE(*entry);

	if (expected && old != *expected)
		return old;
	if (role_is_kernel(table) && desc != old &&
	    violates(HILPS_RULE_SEALED, seal_pins(pa, desc)))
		return 0;
	if (!entry_get(table, desc))
		return 0;
	old = store(entry, desc, expected);
	entry_put(table, expected && old != *expected ? desc : old);
	return old;
}

static u64 write_entry(phys_t pa, u64 desc, const u64 *expected)
{
	struct frame *frame = frame_find(pa & PAGE_MASK);
	enum hilps_role role;
	u64 old = 0;

	if (refuse_if(HILPS_RULE_CALL, !frame || pa % sizeof(desc)))
		return 0;
	if (!checking())
		return store(window(pa), desc, expected);
	if (rule_hides(pa, sizeof(desc)))
		return 0;

	role = READ_ONCE(frame->role);
	if (role_is_kernel(role))
		lock(&kernel_lock);

	frame = role_is_table(role) ? frame_lock(pa & PAGE_MASK, role) : NULL;
	if (!refuse_if(HILPS_RULE_TABLES, !frame)) {
		old = replace(role, pa, desc, expected);
		unlock(&frame->lock);
	}

	if (role_is_kernel(role))
		unlock(&kernel_lock);
	return old;
}

u64 call_set_entry(u64 pa, u64 desc, u64 a2, u64 a3)
{
	return write_entry(pa, desc, NULL);
}

u64 call_cmpxchg_entry(u64 pa, u64 desc, u64 expected, u64 a3)
{
	return write_entry(pa, desc, &expected);
}
