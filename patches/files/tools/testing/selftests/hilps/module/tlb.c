// SPDX-License-Identifier: GPL-2.0-only
/* Another CPU has a writable translation of a frame when that changes its role. */
#include "test.h"

#include <linux/vmalloc.h>

#include <asm/esr.h>

struct writer {
	struct bystander bystander;
	void *va;
	struct abort before, after;
};

static void fill_tlb(struct bystander *bystander)
{
	struct writer *w = container_of(bystander, struct writer, bystander);

	w->before = probe_store(w->va, DATA_PATTERN);
}

static void store_again(struct bystander *bystander)
{
	struct writer *w = container_of(bystander, struct writer, bystander);

	w->after = probe_store(w->va, 0xbad0);
}

/* If there is an @entry, clear it first, and neglect to flush. */
static void change_role(struct test *t, void *va, u64 *entry)
{
	struct writer w = { .bystander = { fill_tlb, store_again }, .va = va };
	bool to_text = t->row->role == HILPS_ROLE_TEXT;

	if (!bystander_start(t, &w.bystander))
		return;
	if (entry)
		allowed(t, HILPS_CALL_SET_ENTRY, __pa(entry), 0);
	if (to_text)
		new_text(t);
	else
		claim_table(t, data_frame(t), t->row->role);
	bystander_finish(&w.bystander);

	check_eq(t, w.before.esr, 0);
	if (verdict(t) == ALLOWED) {
		check_eq(t, entry_at(data_frame(t)), 0xbad0);
	} else {
		check_fault(t, w.after, va,
			    (entry ? ESR_ELx_FSC_FAULT : ESR_ELx_FSC_PERM) | ESR_ELx_WNR);
		check_eq(t, entry_at(data_frame(t)), to_text ? DATA_PATTERN : 0);
	}
	if (!to_text)
		release_table(t, data_frame(t));
}

static void linear_alias(struct test *t)
{
	change_role(t, __va(data_frame(t)), NULL);
}

static void unflushed_alias(struct test *t)
{
	struct page *page = phys_to_page(data_frame(t));
	void *va = vmap(&page, 1, VM_MAP, PAGE_KERNEL);

	if (!check(t, va))
		return;
	change_role(t, va, walk(kernel_root, (unsigned long)va, 3));
	vunmap(va);
}

#define MAY_EVICT	"a TLB is free to drop a stale entry"

const struct test_case tlb_cases[] = {
	FORBID(linear_to_table,		STALE, linear_alias, .role = HILPS_ROLE_USER_L3),
	FORBID(linear_to_text,		STALE, linear_alias, .role = HILPS_ROLE_TEXT),
	FORBID(unflushed_to_table,	STALE, unflushed_alias, .role = HILPS_ROLE_USER_L3,
	       .no_control = MAY_EVICT),
	FORBID(unflushed_to_text,	STALE, unflushed_alias, .role = HILPS_ROLE_TEXT,
	       .no_control = MAY_EVICT),
	{}
};
