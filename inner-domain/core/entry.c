// SPDX-License-Identifier: GPL-2.0-only
/* Stores to table entries. */
#include "calls.h"
#include "page.h"
#include "rule.h"
#include "seal.h"

bool entry_get(enum hilps_role table, u64 desc)
{
	if (!(desc & DESC_VALID))
		return true;
	if (table == HILPS_ROLE_KERNEL_L3 &&
	    page_try_get(&this_cpu()->bank->ram, desc, KERNEL_PAGE))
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
		table_put(frame_find(desc & DESC_ADDRESS));
	else
		leaf_put(table, desc);
}

/* Atomic, since the hardware sets the access and dirty bits at any time. */
static __always_inline u64 store(u64 *entry, u64 desc, const u64 *expected)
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
	if ((desc & DESC_VALID) && refuse_reserved(table, pa))
		return 0;
	if (role_is_kernel(table) && desc != old &&
	    violates(HILPS_RULE_SEALED, seal_pins(pa, desc)))
		return 0;
	if (!entry_get(table, desc))
		return 0;
	old = store(entry, desc, expected);
	entry_put(table, expected && old != *expected ? desc : old);
	return old;
}

static __noinline u64 write_entry(phys_t pa, u64 desc, const u64 *expected)
{
	struct frame *frame = frame_find(pa & PAGE_MASK);
	enum hilps_role role;
	u64 old = 0;

	if (refuse_if(HILPS_RULE_CALL, !frame || pa % sizeof(desc)))
		return 0;
	if (!checking())
		return store(window(pa), desc, expected);

	role = READ_ONCE(frame->role);
	if (role_is_kernel(role))
		lock(&kernel_lock);

	if (table_lock(role_is_table(role) ? frame : NULL, pa & PAGE_MASK, role)) {
		old = replace(role, pa, desc, expected);
		unlock(&frame->lock);
	}

	if (role_is_kernel(role))
		unlock(&kernel_lock);
	return old;
}

static __noinline u64 compare_entry(phys_t pa, u64 desc, u64 expected)
{
	return write_entry(pa, desc, &expected);
}

/*
 * Most stores put an ordinary page, or nothing, in place of another. They need
 * no call to another function, and so no stack frame.
 */
static __always_inline bool try_page(phys_t pa, u64 desc, const u64 *expected, u64 *old)
{
	const struct ordinary_ram ram = ordinary_ram();
	u64 index = (pa >> PAGE_SHIFT) - ram.first, *entry = window(pa);
	struct frame *frame;
	bool ordinary;

	if (!LEVEL_HAS_PROCESSES || unlikely(index >= ram.size || pa % sizeof(desc)) || !checking())
		return false;
	frame = &ram.frames[index];
	if (!frame_try_lock(frame, HILPS_ROLE_USER_L3))
		return false;

	*old = READ_ONCE(*entry);
	ordinary = (!(*old & DESC_VALID) || page_is_alone(&ram, *old)) &&
		   (!(desc & DESC_VALID) || page_try_get(&ram, desc, USER_PAGE));
	if (ordinary && !expected && !(*old & DESC_VALID)) {
		WRITE_ONCE(*entry, desc);
	} else if (ordinary) {
		*old = store(entry, desc, expected);
		page_put_alone(&ram, expected && *old != *expected ? desc : *old);
	}
	unlock(&frame->lock);
	return ordinary;
}

/* The next commonest link a table into an empty entry of a user table, or unlink it. */
static __always_inline bool try_link(phys_t pa, u64 desc, u64 *old)
{
	const struct ordinary_ram *ram = &this_cpu()->bank->ram;
	u64 index = (pa >> PAGE_SHIFT) - ram->first, *entry = window(pa), child;
	enum hilps_role role;
	struct frame *frame;
	bool done;

	if (unlikely(index >= ram->size || pa % sizeof(*entry)) || !checking())
		return false;
	frame = &ram->frames[index];
	role = READ_ONCE(frame->role);
	if (role < HILPS_ROLE_USER_L0 || role > HILPS_ROLE_USER_L2 || !frame_try_lock(frame, role))
		return false;

	*old = READ_ONCE(*entry);
	child = page_index(ram, *old, DESC_TABLE, 0);
	if (desc)
		done = !*old && (desc & (DESC_TYPE | DESC_TABLE_RES0)) == DESC_TABLE &&
		       table_try_get(desc & DESC_ADDRESS, role_child(role));
	else
		done = child < ram->size;

	if (done)
		WRITE_ONCE(*entry, desc);
	if (done && !desc)
		table_put(&ram->frames[child]);
	unlock(&frame->lock);
	return done;
}

u64 call_set_entry(u64 pa, u64 desc, u64 a2)
{
	u64 old;

	if (try_page(pa, desc, NULL, &old) || try_link(pa, desc, &old))
		return old;
	return write_entry(pa, desc, NULL);
}

u64 call_cmpxchg_entry(u64 pa, u64 desc, u64 expected)
{
	u64 old;

	return try_page(pa, desc, &expected, &old) ? old : compare_entry(pa, desc, expected);
}
