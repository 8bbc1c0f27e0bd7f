// SPDX-License-Identifier: GPL-2.0-only
/* New leaves in the live tables, made the way a driver would make them. */
#include "test.h"

#include <linux/vmalloc.h>

static void map(struct test *t)
{
	struct page *page = phys_to_page(t->target);
	pgprot_t prot = t->row->bits & PTE_RDONLY ? PAGE_KERNEL_RO : PAGE_KERNEL;
	void *va = vmap(&page, 1, VM_MAP, prot);
	bool done;

	if (!check(t, va))
		return;

	done = expect_report(t, HILPS_CALL_SET_ENTRY, __pa(walk(kernel_root, (unsigned long)va, 3)),
			     pte_val(mk_pte(page, prot)), 0);
	check_eq(t, translate(va), done ? t->target : NO_FRAME);
	check_eq(t, !probe_load(va).esr, done);
	check_eq(t, is_writable(va), done && !(t->row->bits & PTE_RDONLY));
	vunmap(va);
}

const struct test_case vmap_cases[] = {
	FORBID(inner,		HIDDEN,	map, .target = inner_records),
	FORBID(inner_ro,	HIDDEN,	map, .target = inner_root, .bits = PTE_RDONLY),
	FORBID(gate,		GATE,	map, .target = gate_frame),
	FORBID(kernel_root,	TABLES,	map, .target = kernel_l1),
	FORBID(kernel_text,	TEXT,	map, .target = kernel_text),
	FORBID(module_text,	TEXT,	map, .target = module_text),
	FORBID(jit_text,	TEXT,	map, .target = jit_text),
	FORBID(rodata,		SEALED,	map, .target = read_only_data),
	{}
};
