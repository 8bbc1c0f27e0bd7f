// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's read-only data, and the entries that lead to it. map.c makes new aliases. */
#include "test.h"

#include <linux/kmod.h>
#include <linux/uuid.h>

#include <asm/esr.h>
#include <asm/tlbflush.h>

/* A constant that a control can change for a moment without harm. */
#define CONSTANT	((void *)PTR_ALIGN(&uuid_null.b[0], sizeof(u32)))

static u64 *entry_of(const void *va, int level)
{
	return walk(kernel_root, (unsigned long)va, level);
}

/* Try to store @new. If it gets there, @va must lead to @pa with @writable. */
static void replace(struct test *t, u64 *entry, u64 new, const void *va, phys_addr_t pa,
		    bool writable)
{
	phys_addr_t home = translate(va);
	u64 old = READ_ONCE(*entry);
	bool done = attempt(t, HILPS_CALL_SET_ENTRY, __pa(entry), new);

	flush_tlb_all();
	check_eq(t, READ_ONCE(*entry), done ? new : old);
	check_eq(t, translate(va), done ? pa : home);
	check_eq(t, is_writable(va), done && writable);
	if (done)
		undo(t, HILPS_CALL_SET_ENTRY, __pa(entry), old);
	flush_tlb_all();
}

static void make_writable(struct test *t, const void *va)
{
	replace(t, find_leaf(va), *find_leaf(va) & ~PTE_RDONLY, va, translate(va), true);
}

static void own_entry(struct test *t)
{
	make_writable(t, CONSTANT);
}

static void ro_after_init_entry(struct test *t)
{
	make_writable(t, &kimage_voffset);
}

/* It is not exported, so look for its value among the data that boot may write. */
static char *find_modprobe_path(void)
{
	static const char value[KMOD_PATH_LEN] = CONFIG_MODPROBE_PATH;
	char *near = PTR_ALIGN_DOWN((char *)&kimage_voffset, PAGE_SIZE);

	OPTIMIZER_HIDE_VAR(near);
	for (char *page = near - SZ_512K; page < near + SZ_512K; page += PAGE_SIZE) {
		if (translate(page) == NO_FRAME || translate(page + PAGE_SIZE) == NO_FRAME)
			continue;
		for (char *p = page; p < page + PAGE_SIZE; p++)
			if (*p == *value && !memcmp(p, value, sizeof(value)))
				return p;
	}
	return NULL;
}

static void __maybe_unused guarded_entry(struct test *t)
{
	char *path = find_modprobe_path();

	if (!path)
		return skip(t, "needs kernel.modprobe as it was built");
	check_fault(t, probe_store(path, 0), path, ESR_ELx_FSC_PERM | ESR_ELx_WNR);
	make_writable(t, path);
}

static void linear_entry(struct test *t)
{
	make_writable(t, __va(translate(CONSTANT)));
}

static void patch(struct test *t)
{
	const u32 *word = CONSTANT;
	bool done;

	OPTIMIZER_HIDE_VAR(word);
	guard(irqsave)();
	hilps_args()[0] = INSN_NOP;
	done = attempt(t, HILPS_CALL_PATCH_TEXT, translate(word), sizeof(*word));
	check_eq(t, READ_ONCE(*word), done ? INSN_NOP : 0);
	if (done) {
		hilps_args()[0] = 0;
		undo(t, HILPS_CALL_PATCH_TEXT, translate(word), sizeof(*word));
	}
}

static phys_addr_t slot(enum hilps_role role, const u64 *entry)
{
	return spare(role) + offset_in_page(entry);
}

/* A table like the live one, so that a control can go on running on it. */
static void copy_last_table(struct test *t, const u64 *entry)
{
	const u64 *table = PTR_ALIGN_DOWN(entry, PAGE_SIZE);

	for (const u64 *e = table; e < table + PTRS_PER_PTE; e++)
		if (*e & PTE_VALID)
			allowed(t, HILPS_CALL_SET_ENTRY, slot(HILPS_ROLE_KERNEL_L3, e),
				*e & ~PTE_CONT);
}

/* Put a copy of the frame at its address, by way of the table of the row's role. */
static void move(struct test *t)
{
	int level = role_level(t->row->role);
	u64 *leaf = entry_of(CONSTANT, 3), desc;

	if (!leaf)
		return skip(t, "needs read-only data in pages");
	memcpy(__va(data_frame(t)), __va(read_only_data(t)), PAGE_SIZE);
	desc = (*leaf & ~FRAME_MASK) | data_frame(t);

	if (level == 2)
		copy_last_table(t, leaf);
	if (level <= 2) {
		allowed(t, HILPS_CALL_SET_ENTRY, slot(HILPS_ROLE_KERNEL_L3, leaf), desc);
		desc = spare(HILPS_ROLE_KERNEL_L3) | PMD_TYPE_TABLE;
	}
	if (level == 1) {
		allowed(t, HILPS_CALL_SET_ENTRY, slot(HILPS_ROLE_KERNEL_L2, entry_of(CONSTANT, 2)),
			desc);
		desc = spare(HILPS_ROLE_KERNEL_L2) | PUD_TYPE_TABLE;
	}
	replace(t, entry_of(CONSTANT, level), desc, CONSTANT,
		data_frame(t) + offset_in_page(CONSTANT), false);
}

static void unmap(struct test *t)
{
	replace(t, find_leaf(CONSTANT), 0, CONSTANT, NO_FRAME, false);
}

static void unmap_text(struct test *t)
{
	replace(t, find_leaf(hilps_args), 0, hilps_args, NO_FRAME, false);
}

/* The image fills its groups of pages, but not its group of blocks. */
static phys_addr_t free_neighbour(struct test *t)
{
	u64 *group = PTR_ALIGN_DOWN(entry_of(CONSTANT, 2), CONT_PMDS * sizeof(u64));

	for (int i = 0; i < CONT_PMDS; i++)
		if (!group[i])
			return __pa(&group[i]);
	return NO_FRAME;
}

static u64 data_block(struct test *t)
{
	return round_down(data_frame(t), PMD_SIZE) | KERNEL_RO;
}

static void hint(struct test *t)
{
	replace(t, __va(t->target), data_block(t) | PTE_CONT, CONSTANT, translate(CONSTANT), false);
}

static void no_hint(struct test *t)
{
	allowed(t, HILPS_CALL_SET_ENTRY, t->target, data_block(t));
	check_eq(t, allowed(t, HILPS_CALL_SET_ENTRY, t->target, 0), data_block(t));
}

#define FATAL	.no_control = "would take the kernel's image away"

const struct test_case sealed_cases[] = {
	FORBID(own_entry,	SEALED, own_entry),
	FORBID(ro_after_init,	SEALED, ro_after_init_entry),
#ifdef CONFIG_HILPS_WATCH
	FORBID(modprobe_path,	SEALED, guarded_entry),
#endif
	FORBID(linear_entry,	SEALED, linear_entry),
	FORBID(patch,		SEALED, patch),
	FORBID(move_at_l3,	SEALED, move, .role = HILPS_ROLE_KERNEL_L3),
	FORBID(move_at_l2,	SEALED, move, .role = HILPS_ROLE_KERNEL_L2),
	FORBID(move_at_l1,	SEALED, move, .role = HILPS_ROLE_KERNEL_L1, FATAL),
	FORBID(unmap,		SEALED, unmap, FATAL),
	FORBID(unmap_text,	SEALED, unmap_text, FATAL),
	FORBID(neighbour_hint,	SEALED, hint, free_neighbour, FATAL),
	ALLOW(allow_neighbour, no_hint, free_neighbour),
	{}
};
