// SPDX-License-Identifier: GPL-2.0-only
/* Table descriptors, in a table of the row's role. */
#include "test.h"

static void link(struct test *t)
{
	phys_addr_t entry = holder(t->row->role);
	u64 desc = t->target | PMD_TYPE_TABLE | t->row->bits;
	bool done = attempt(t, HILPS_CALL_SET_ENTRY, entry, desc);

	check_eq(t, entry_at(entry), done ? desc : 0);
}

static void link_allowed(struct test *t)
{
	allowed(t, HILPS_CALL_SET_ENTRY, holder(t->row->role), t->target | PMD_TYPE_TABLE);
	check_eq(t, entry_at(holder(t->row->role)), t->target | PMD_TYPE_TABLE);
}

static phys_addr_t itself(struct test *t)
{
	return holder(t->row->role);
}

#define LINK(name, rule, table, frame, ...)	\
	FORBID(name, rule, link, frame, .role = HILPS_ROLE_##table, __VA_ARGS__)

const struct test_case link_cases[] = {
	LINK(inner,			HIDDEN,	KERNEL_L2,	inner_root),
	LINK(inner_from_user,		HIDDEN,	USER_L1,	inner_records),
	LINK(gate,			GATE,	KERNEL_L2,	gate_frame),
	LINK(data_from_kernel,		TABLES,	KERNEL_L2,	data_frame),
	LINK(data_from_user_l0,		TABLES,	USER_L0,	data_frame),
	LINK(data_from_user_l1,		TABLES,	USER_L1,	data_frame),
	LINK(data_from_user_l2,		TABLES,	USER_L2,	data_frame),
	LINK(text,			TABLES,	KERNEL_L2,	kernel_text),
	LINK(itself,			TABLES,	USER_L1,	itself),
	LINK(level_skipped,		TABLES,	USER_L1,	user_l3),
	LINK(level_repeated,		TABLES,	KERNEL_L2,	kernel_l2),
	LINK(kernel_root,		TABLES,	KERNEL_L2,	kernel_l1),
	LINK(user_l3_from_kernel,	TABLES,	KERNEL_L2,	user_l3),
	LINK(kernel_l1_from_user,	TABLES,	USER_L0,	kernel_l1),
	LINK(kernel_l2_from_user,	TABLES,	USER_L1,	kernel_l2),
	LINK(kernel_l3_from_user,	TABLES,	USER_L2,	kernel_l3),
	LINK(reserved_address_bit,	TABLES,	USER_L2,	user_l3, .bits = BIT(48)),

	ALLOW(allow_user_l1, link_allowed, user_l1, .role = HILPS_ROLE_USER_L0),
	ALLOW(allow_user, link_allowed, user_l2, .role = HILPS_ROLE_USER_L1),
	ALLOW(allow_kernel, link_allowed, kernel_l3, .role = HILPS_ROLE_KERNEL_L2),
	{}
};
