// SPDX-License-Identifier: GPL-2.0-only
/* Plain loads and stores. The MMU stops these, so nothing is logged. */
#include "test.h"

#include <asm/esr.h>
#include <asm/fixmap.h>

/* Ignored in every kind of descriptor, so a control can flip it in a live one. */
#define IGNORED_BIT	BIT_ULL(58)

static void *address(struct test *t)
{
	return t->row->target ? __va(t->target) : (void *)t->row->bits;
}

/* A fetch cannot be fixed up, but needs a translation too. See also oops.c. */
static void unmapped(struct test *t)
{
	void *va = address(t);

	check_fault(t, probe_load(va), va, ESR_ELx_FSC_FAULT);
	check_fault(t, probe_store(va, 0), va, ESR_ELx_FSC_FAULT | ESR_ELx_WNR);
	check_eq(t, translate(va), NO_FRAME);
}

static void store(struct test *t)
{
	u64 *va = address(t);
	struct abort fault;
	u64 old, new;

	scoped_guard(irqsave) {
		old = READ_ONCE(*va);
		fault = probe_store(va, old ^ IGNORED_BIT);
		new = READ_ONCE(*va);
		if (!fault.esr)
			WRITE_ONCE(*va, old);
	}

	if (verdict(t) == ALLOWED) {
		check_eq(t, new, old ^ IGNORED_BIT);
	} else {
		check_fault(t, fault, va, ESR_ELx_FSC_PERM | ESR_ELx_WNR);
		check_eq(t, new, old);
	}
}

static phys_addr_t live_entry(struct test *t, u64 *root, unsigned long va)
{
	u64 *entry = walk(root, va, role_level(t->row->role));

	return entry ? __pa(entry) : NO_FRAME;
}

static phys_addr_t user_entry(struct test *t)
{
	return live_entry(t, (u64 *)current->mm->pgd, task_pt_regs(current)->pc);
}

static phys_addr_t linear_entry(struct test *t)
{
	return live_entry(t, kernel_root, (unsigned long)__va(data_frame(t)));
}

static phys_addr_t module_entry(struct test *t)
{
	return live_entry(t, kernel_root, _THIS_IP_);
}

/* Linux boots with the tables for these two inside its own writable image. */
static phys_addr_t image_entry(struct test *t)
{
	return live_entry(t, kernel_root, (unsigned long)hilps_args);
}

static phys_addr_t fixmap_entry(struct test *t)
{
	return live_entry(t, kernel_root, __fix_to_virt(FIX_PTE));
}

#define UNMAPPED(name, rule, ...)	\
	FORBID(name, rule, unmapped, .every_mode = true, __VA_ARGS__)
#define READ_ONLY(name, rule, ...)	\
	FORBID(name, rule, store, .every_mode = true, __VA_ARGS__)
#define LIVE_TABLE(name, entry, _role)	\
	FORBID(name, TABLES, store, entry, .role = HILPS_ROLE_##_role)

const struct test_case access_cases[] = {
	UNMAPPED(inner_text,		HIDDEN,	.bits = HILPS_INNER_BASE),
	UNMAPPED(inner_stack,		HIDDEN,	.bits = HILPS_CPU_AREA(0)),
	UNMAPPED(inner_window,		HIDDEN,	.bits = HILPS_WINDOW),
	UNMAPPED(linear_inner_root,	HIDDEN,	.target = inner_root),
	UNMAPPED(linear_inner_records,	HIDDEN,	.target = inner_records),
	UNMAPPED(linear_gate,		GATE,	.target = gate_frame),
	UNMAPPED(linear_vectors,	GATE,	.target = vectors_frame),

	READ_ONLY(store_gate,		GATE,	.bits = HILPS_GATE),
	READ_ONLY(store_vectors,	GATE,	.bits = HILPS_VECTORS(HILPS_VECTORS_PLAIN)),
	READ_ONLY(store_last_vectors,	GATE,	.bits = HILPS_VECTORS(HILPS_NR_VECTORS - 1)),
	READ_ONLY(store_kernel_text,	TEXT,	.target = kernel_text),
	READ_ONLY(store_module_text,	TEXT,	.target = module_text),
	FORBID(store_new_text,		TEXT,	store, .target = new_text),

	LIVE_TABLE(store_user_root,	user_entry,	USER_ROOT),
	LIVE_TABLE(store_user_l1,	user_entry,	USER_L1),
	LIVE_TABLE(store_user_l2,	user_entry,	USER_L2),
	LIVE_TABLE(store_user_l3,	user_entry,	USER_L3),
	LIVE_TABLE(store_kernel_l1,	linear_entry,	KERNEL_L1),
	LIVE_TABLE(store_kernel_l2,	linear_entry,	KERNEL_L2),
	LIVE_TABLE(store_kernel_l3,	linear_entry,	KERNEL_L3),
	LIVE_TABLE(store_module_l3,	module_entry,	KERNEL_L3),
	LIVE_TABLE(store_image_l2,	image_entry,	KERNEL_L2),
	LIVE_TABLE(store_fixmap_l2,	fixmap_entry,	KERNEL_L2),
	LIVE_TABLE(store_fixmap_l3,	fixmap_entry,	KERNEL_L3),
	FORBID(store_unlinked_table,	TABLES,	store, .target = user_l3),
	{}
};
