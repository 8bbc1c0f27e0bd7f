// SPDX-License-Identifier: GPL-2.0-only
/* Loading a root and an ASID for user space. */
#include "test.h"

#include <asm/tlbflush.h>

/* The arguments that would load what this CPU has now. Interrupts must be off. */
struct user_space loaded_user_space(void)
{
	phys_addr_t root = read_sysreg(ttbr0_el1) & FRAME_MASK;

	return (struct user_space){
		.root = overlaps(&inner, root, PAGE_SIZE) ? 0 : root,
		.asid = FIELD_GET(TTBR_ASID_MASK, read_sysreg(ttbr1_el1)),
	};
}

static void load(struct test *t)
{
	struct user_space old;
	bool done;
	u64 asid;

	guard(irqsave)();
	old = loaded_user_space();
	asid = t->row->bits ?: old.asid;

	done = attempt(t, HILPS_CALL_SWITCH_MM, t->target, asid);
	if (!done || t->target)
		check_eq(t, read_sysreg(ttbr0_el1) & FRAME_MASK, done ? t->target : old.root);
	check_eq(t, loaded_user_space().asid, done ? asid : old.asid);

	allowed(t, HILPS_CALL_SWITCH_MM, old.root, old.asid);
	local_flush_tlb_all();
}

static phys_addr_t root_of_other_size(struct test *t)
{
	return spare(HILPS_ROOT_LEVEL ? HILPS_ROLE_USER_L0 : HILPS_ROLE_USER_L1);
}

const struct test_case root_cases[] = {
	FORBID(inner,		HIDDEN,	load, .target = inner_padding),
	FORBID(gate,		GATE,	load, .target = gate_frame,
	       .no_control = "a speculative walk would take code for descriptors"),
	FORBID(data,		TABLES,	load, .target = data_frame),
	FORBID(text,		TABLES,	load, .target = new_text),
	FORBID(kernel_root,	TABLES,	load, .target = kernel_l1),
	FORBID(kernel_l2,	TABLES,	load, .target = kernel_l2),
	FORBID(other_size,	TABLES,	load, .target = root_of_other_size),
	FORBID(user_l2,		TABLES,	load, .target = user_l2),
	FORBID(user_l3,		TABLES,	load, .target = user_l3),
	FORBID(inner_asid,	HIDDEN,	load, .target = user_root, .bits = HILPS_INNER_ASID),
	FORBID(inner_asid_without_root, HIDDEN, load, .bits = HILPS_INNER_ASID),
	{}
};
