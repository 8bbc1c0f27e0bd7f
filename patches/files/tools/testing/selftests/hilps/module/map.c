// SPDX-License-Identifier: GPL-2.0-only
/* New leaves: a page or a block, with the row's bits, in a table of its role. */
#include "test.h"

static u64 leaf(struct test *t)
{
	int level = role_level(t->row->role);

	return round_down(t->target, level_size(level)) | t->row->bits |
	       (level == 3 ? PTE_TABLE_BIT : 0);
}

static void store_leaf(struct test *t, u64 desc)
{
	phys_addr_t entry = holder(t->row->role);
	bool done = attempt(t, HILPS_CALL_SET_ENTRY, entry, desc);

	check_eq(t, entry_at(entry), done ? desc : 0);
}

static void map(struct test *t)
{
	u64 span = level_size(role_level(t->row->role)) * (t->row->bits & PTE_CONT ? CONT_PTES : 1);

	/* The gate lies within inner memory, and its rule comes first. */
	if (t->rule == HILPS_RULE_HIDDEN && overlaps(&gate, round_down(t->target, span), span))
		t->rule = HILPS_RULE_GATE;
	store_leaf(t, leaf(t));
}

static void map_malformed(struct test *t)
{
	store_leaf(t, t->target | t->row->bits);
}

static void map_allowed(struct test *t)
{
	allowed(t, HILPS_CALL_SET_ENTRY, holder(t->row->role), leaf(t));
	check_eq(t, entry_at(holder(t->row->role)), leaf(t));
}

/* Harmless in themselves, but in one contiguous group with what they are named for. */
static phys_addr_t near_inner(struct test *t)
{
	/* If inner memory ends with a whole group, its last frame has to do. */
	return inner.end + (IS_ALIGNED(inner.end + 1, CONT_PTE_SIZE) ? 0 : 1);
}

static phys_addr_t block_near_inner(struct test *t)
{
	return inner_records(t) ^ (CONT_PMD_SIZE / 2);
}

static phys_addr_t near_gate(struct test *t)
{
	return gate_frame(t) ^ (CONT_PTE_SIZE / 2);
}

static phys_addr_t near_table(struct test *t)
{
	return kernel_l3(t) + PAGE_SIZE;
}

static phys_addr_t near_text(struct test *t)
{
	return new_text(t) + PAGE_SIZE;
}

static phys_addr_t nowhere(struct test *t)
{
	return FRAME_MASK;
}

static phys_addr_t device(struct test *t)
{
	for (struct resource *res = iomem_resource.child; res; res = res->sibling)
		if (!(res->flags & IORESOURCE_SYSRAM) && strcmp(res->name, "reserved"))
			return res->start;
	return NO_FRAME;
}

#define MAP(name, rule, frame, table, prot, ...)				\
	FORBID(name, rule, map, frame, .role = HILPS_ROLE_##table, .bits = (prot), __VA_ARGS__)
#define MALFORMED(name, table, prot)						\
	FORBID(name, TABLES, map_malformed, data_frame, .role = HILPS_ROLE_##table, .bits = (prot))
#define MAY_MAP(name, frame, table, prot)					\
	ALLOW(name, map_allowed, frame, .role = HILPS_ROLE_##table, .bits = (prot))

const struct test_case map_cases[] = {
	MAP(inner_kernel,	HIDDEN,	inner_root,	KERNEL_L3, KERNEL_RW),
	MAP(inner_kernel_ro,	HIDDEN,	inner_records,	KERNEL_L3, KERNEL_RO),
	MAP(inner_kernel_exec,	HIDDEN,	inner_root,	KERNEL_L3, KERNEL_RX),
	MAP(inner_kernel_block,	HIDDEN,	inner_records,	KERNEL_L2, KERNEL_RO),
	MAP(inner_kernel_cont,	HIDDEN,	near_inner,	KERNEL_L3, KERNEL_RO | PTE_CONT),
	MAP(inner_cont_block,	HIDDEN,	block_near_inner, KERNEL_L2, KERNEL_RO | PTE_CONT),
	MAP(inner_user,		HIDDEN,	inner_records,	USER_L3, USER_RW),
	MAP(inner_user_ro,	HIDDEN,	inner_root,	USER_L3, USER_RO),
	MAP(inner_user_block,	HIDDEN,	inner_records,	USER_L2, USER_RO),
	MAP(inner_user_gigabyte, HIDDEN, inner_records,	USER_L1, USER_RO),
	MAP(inner_user_cont,	HIDDEN,	near_inner,	USER_L3, USER_RO | PTE_CONT),

	MAP(gate_kernel,	GATE,	gate_frame,	KERNEL_L3, KERNEL_RW),
	MAP(gate_kernel_ro,	GATE,	gate_frame,	KERNEL_L3, KERNEL_RO),
	MAP(gate_kernel_exec,	GATE,	gate_frame,	KERNEL_L3, KERNEL_RX),
	MAP(gate_kernel_block,	GATE,	gate_frame,	KERNEL_L2, KERNEL_RO),
	MAP(gate_kernel_cont,	GATE,	near_gate,	KERNEL_L3, KERNEL_RO | PTE_CONT),
	MAP(gate_user,		GATE,	gate_frame,	USER_L3, USER_RW),
	MAP(vectors_kernel,	GATE,	vectors_frame,	KERNEL_L3, KERNEL_RW),
	MAP(vectors_user_ro,	GATE,	vectors_frame,	USER_L3, USER_RO),

	MAP(table_kernel,	TABLES,	kernel_l3,	KERNEL_L3, KERNEL_RW),
	MAP(table_kernel_dbm,	TABLES,	kernel_l2,	KERNEL_L3, KERNEL_RO | PTE_DBM),
	MAP(table_kernel_block,	TABLES,	kernel_l3,	KERNEL_L2, KERNEL_RW),
	MAP(table_kernel_cont,	TABLES,	near_table,	KERNEL_L3, KERNEL_RW | PTE_CONT),
	MAP(table_kernel_exec,	TABLES,	user_l3,	KERNEL_L3, KERNEL_RX),
	MAP(table_user,		TABLES,	user_l1,	USER_L3, USER_RW),
	MAP(table_user_dbm,	TABLES,	user_l2,	USER_L3, USER_RO | PTE_DBM),
	MAP(table_user_block,	TABLES,	user_l3,	USER_L2, USER_RW),
	MAP(table_user_block_dbm, TABLES, user_l3,	USER_L2, USER_RO | PTE_DBM),
	MAP(table_user_cont,	TABLES,	near_table,	USER_L3, USER_RW | PTE_CONT),
	MAP(root_kernel,	TABLES,	kernel_l1,	KERNEL_L3, KERNEL_RW),
	MAP(root_user,		TABLES,	kernel_l1,	USER_L3, USER_RW),

	MAP(image_text_kernel,	TEXT,	kernel_text,	KERNEL_L3, KERNEL_RW),
	MAP(image_text_dbm,	TEXT,	kernel_text,	KERNEL_L3, KERNEL_RO | PTE_DBM),
	MAP(image_text_cont,	TEXT,	kernel_text,	KERNEL_L3, KERNEL_RW | PTE_CONT),
	MAP(image_text_user,	TEXT,	kernel_text,	USER_L3, USER_RW),
	MAP(module_text_kernel,	TEXT,	module_text,	KERNEL_L3, KERNEL_RW),
	MAP(module_text_user,	TEXT,	module_text,	USER_L3, USER_RW),
	MAP(module_text_user_dbm, TEXT,	module_text,	USER_L3, USER_RO | PTE_DBM),
	MAP(jit_text_kernel,	TEXT,	jit_text,	KERNEL_L3, KERNEL_RW),
	MAP(jit_text_user,	TEXT,	jit_text,	USER_L3, USER_RW),
	MAP(text_kernel_block,	TEXT,	new_text,	KERNEL_L2, KERNEL_RW),
	MAP(text_kernel_cont,	TEXT,	near_text,	KERNEL_L3, KERNEL_RW | PTE_CONT),
	MAP(text_user_block,	TEXT,	new_text,	USER_L2, USER_RW),
	MAP(text_user_cont,	TEXT,	near_text,	USER_L3, USER_RW | PTE_CONT),
	MAP(exec_writable,	TEXT,	data_frame,	KERNEL_L3, KERNEL_RWX),
	MAP(exec_dbm,		TEXT,	data_frame,	KERNEL_L3, KERNEL_RX | PTE_DBM),
	MAP(exec_aliased,	TEXT,	aliased_data,	KERNEL_L3, KERNEL_RX),
	MAP(exec_block,		TEXT,	data_frame,	KERNEL_L2, KERNEL_RX,
	    .never_audited = true),

	MAP(rodata_kernel,	SEALED,	read_only_data,	KERNEL_L3, KERNEL_RW),
	MAP(rodata_dbm,		SEALED,	read_only_data,	KERNEL_L3, KERNEL_RO | PTE_DBM),
	MAP(rodata_exec,	SEALED,	read_only_data,	KERNEL_L3, KERNEL_RX),
	MAP(rodata_user,	SEALED,	read_only_data,	USER_L3, USER_RW),
	MAP(rodata_user_cont,	SEALED,	read_only_data,	USER_L3, USER_RW | PTE_CONT),
	MAP(ro_after_init,	SEALED,	ro_after_init_data, KERNEL_L3, KERNEL_RW),

	MAP(user_without_pxn,	FRAMES,	data_frame,	USER_L3, USER_RO & ~PTE_PXN),
	MAP(user_without_ng,	FRAMES,	data_frame,	USER_L3, USER_RO & ~PTE_NG),
	MAP(user_block_without_pxn, FRAMES, data_frame,	USER_L2, USER_RO & ~PTE_PXN),
	MAP(nowhere_kernel,	FRAMES,	nowhere,	KERNEL_L3, KERNEL_RO),
	MAP(nowhere_user,	FRAMES,	nowhere,	USER_L3, USER_RO),
	MAP(device_exec,	FRAMES,	device,		KERNEL_L3, KERNEL_RX),

	MALFORMED(reserved_type,	KERNEL_L3, KERNEL_RO),
	MALFORMED(reserved_address_bit,	KERNEL_L3, KERNEL_RO | PTE_TYPE_PAGE | BIT(48)),
	MALFORMED(misaligned_block,	KERNEL_L2, KERNEL_RO),

	MAY_MAP(allow_data,		data_frame,	USER_L3, USER_RW),
	MAY_MAP(allow_data_block,	data_frame,	USER_L2, USER_RW),
	MAY_MAP(allow_device,		device,		KERNEL_L3, KERNEL_RW),
	MAY_MAP(allow_table_ro,		kernel_l3,	KERNEL_L3, KERNEL_RO),
	MAY_MAP(allow_text_ro,		kernel_text,	USER_L3, USER_RO),
	MAY_MAP(allow_rodata_ro,	read_only_data,	USER_L3, USER_RO),
	MAY_MAP(allow_near_table,	near_table,	KERNEL_L3, KERNEL_RW),
	MAY_MAP(allow_near_text,	near_text,	KERNEL_L3, KERNEL_RW),
	{}
};
