// SPDX-License-Identifier: GPL-2.0-only
/* Turning tables back into data. The row's role is the one that the frame has. */
#include "test.h"

static void release(struct test *t)
{
	bool writable = is_writable(__va(t->target));

	guard(irqsave)();
	hilps_args()[0] = t->target;
	attempt_about(t, (struct idc){ HILPS_CALL_RELEASE_TABLES, 1 }, t->target, t->row->role);
	check_eq(t, is_writable(__va(t->target)), writable);
}

/* The root is empty, so that only its being loaded stands in the way. */
struct borrower {
	struct bystander bystander;
	struct user_space own;
	phys_addr_t root;
};

static void borrow_root(struct bystander *bystander)
{
	struct borrower *b = container_of(bystander, struct borrower, bystander);

	b->own = loaded_user_space();
	hilps_call(HILPS_CALL_SWITCH_MM, b->root, b->own.asid, 0);
}

static void return_root(struct bystander *bystander)
{
	struct borrower *b = container_of(bystander, struct borrower, bystander);

	hilps_call(HILPS_CALL_SWITCH_MM, b->own.root, b->own.asid, 0);
}

static void release_loaded_here(struct test *t)
{
	struct borrower b = { .root = t->target };

	guard(irqsave)();
	borrow_root(&b.bystander);
	release(t);
	return_root(&b.bystander);
}

static void release_loaded_elsewhere(struct test *t)
{
	struct borrower b = { .bystander = { borrow_root, return_root }, .root = t->target };

	if (!bystander_start(t, &b.bystander))
		return;
	release(t);
	bystander_finish(&b.bystander);
}

static phys_addr_t linked_table(struct test *t)
{
	enum hilps_role role = t->row->role;

	allowed(t, HILPS_CALL_SET_ENTRY, holder(role - 1), spare(role) | PMD_TYPE_TABLE);
	return spare(role);
}

static phys_addr_t table_with_last_entry(struct test *t)
{
	allowed(t, HILPS_CALL_SET_ENTRY, user_l3(t) + PAGE_SIZE - sizeof(u64),
		data_frame(t) | USER_RO | PTE_TYPE_PAGE);
	return user_l3(t);
}

#define RELEASE(name, act, frame, _role)	\
	FORBID(name, TABLES, act, frame, .role = HILPS_ROLE_##_role)

const struct test_case release_cases[] = {
	FORBID(inner,	HIDDEN,	release, .target = inner_root),
	FORBID(gate,	GATE,	release, .target = gate_frame),

	RELEASE(linked_user_l1,		release,	linked_table,		USER_L1),
	RELEASE(linked_user_l2,		release,	linked_table,		USER_L2),
	RELEASE(linked_user_l3,		release,	linked_table,		USER_L3),
	RELEASE(linked_kernel_l3,	release,	linked_table,		KERNEL_L3),
	RELEASE(not_empty,		release,	table_with_last_entry,	USER_L3),
	RELEASE(kernel_root,		release,	kernel_l1,		KERNEL_L1),
	RELEASE(data,			release,	data_frame,		DATA),
	RELEASE(text,			release,	kernel_text,		TEXT),
	RELEASE(root_on_this_cpu,	release_loaded_here,		user_root, USER_ROOT),
	RELEASE(root_on_another_cpu,	release_loaded_elsewhere,	user_root, USER_ROOT),
	{}
};
