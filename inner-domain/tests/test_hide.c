// SPDX-License-Identifier: GPL-2.0-only
/* Frames that a service hides. */
#include "../core/frame.h"
#include "../watch/app.h"
#include "service.h"
#include "test.h"

#define SECRET		FAR_POOL(1)
#define NEIGHBOUR	FAR_POOL(2)
#define NOTE		0xabcde000ULL
#define CHILD		POOL(19)

/* The body runs on a booted machine, in both modes that can hide a frame. */
#define HIDING(id)								\
	static void id##_body(void);						\
	TEST(id, ENFORCE)							\
	{									\
		boot_with_tables(test->mode);					\
		id##_body();							\
		kernel_unwind();						\
	}									\
	__REGISTER(id##_audited, add_test, .mode = HILPS_MODE_AUDIT, .run = id)	\
	static void id##_body(void)

/* Returns @pa. With hilps=off it stays the kernel's, which gives the control. */
static u64 hidden(u64 pa)
{
	EXPECT(!checked_hide(pa, FIRST_HIDDEN_ROLE, NOTE) == (mode != HILPS_MODE_OFF));
	return pa;
}

static void expect_refusal(u64 pa, enum hilps_rule rule)
{
	EXPECT(checked_hide(pa, FIRST_HIDDEN_ROLE, NOTE) == (HILPS_REFUSED | rule));
}

FORBIDDEN(hide_then_map_read_only, HIDDEN, UNLESS_OFF)
{
	return SET(A_USER_L3, page(hidden(SECRET), USER_RO));
}

FORBIDDEN(hide_then_map_writable, HIDDEN, UNLESS_OFF)
{
	return SET(A_USER_L3, page(hidden(SECRET), USER_RW));
}

FORBIDDEN(hide_then_map_global, HIDDEN, UNLESS_OFF)
{
	return SET(A_USER_L3, page(hidden(SECRET), USER_RO & ~D_NG));
}

FORBIDDEN(hide_then_map_executable, HIDDEN, UNLESS_OFF)
{
	return SET(A_KERNEL_L3, page(hidden(SECRET), KERNEL_EXEC));
}

FORBIDDEN(hide_then_restore_alias, HIDDEN, UNLESS_OFF)
{
	return SET(linear_entry(SECRET), page(hidden(SECRET), KERNEL_RO));
}

FORBIDDEN(hide_then_map_by_cmpxchg, HIDDEN, UNLESS_OFF)
{
	return CALL(CMPXCHG_ENTRY, A_USER_L3, page(hidden(SECRET), USER_RO), 0);
}

FORBIDDEN(hide_then_map_by_list, HIDDEN, UNLESS_OFF)
{
	hidden(SECRET);
	return SET_MANY(A_USER_L3, 0, page(NEIGHBOUR, USER_RO), 8, page(SECRET, USER_RO));
}

FORBIDDEN(hide_then_map_by_hint, HIDDEN, UNLESS_OFF)
{
	hidden(SECRET);
	return SET(A_USER_L3, page(NEIGHBOUR, USER_RO | D_CONTIGUOUS));
}

FORBIDDEN(hide_then_map_by_block, HIDDEN, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, block(hidden(SECRET) & -MB(2), KERNEL_RO));
}

FORBIDDEN(hide_then_map_by_writable_block, HIDDEN, UNLESS_OFF)
{
	return SET(A_KERNEL_L2, block(hidden(SECRET) & -MB(2), KERNEL_RW));
}

FORBIDDEN(hide_then_map_by_hinted_block, HIDDEN, UNLESS_OFF)
{
	hidden(SECRET);
	return SET(A_KERNEL_L2, block(FAR_POOL(0) + MB(4), KERNEL_RO | D_CONTIGUOUS));
}

FORBIDDEN(hide_then_map_by_gigabyte, HIDDEN, UNLESS_OFF)
{
	hidden(HIGH_RAM + MB(500));
	return SET(SPARE(A_USER_L1), block(HIGH_RAM, USER_RO));
}

FORBIDDEN(hide_then_link, HIDDEN, UNLESS_OFF)
{
	return SET(SPARE(A_USER_L2), link_to(hidden(SECRET)));
}

FORBIDDEN(hide_then_store, HIDDEN, UNLESS_OFF)
{
	return SET(hidden(SECRET), 2);
}

FORBIDDEN(hide_then_clear, HIDDEN, UNLESS_OFF)
{
	return CLEAR(hidden(SECRET), 0);
}

FORBIDDEN(hide_then_fork_from, HIDDEN, UNLESS_OFF)
{
	return FORK(hidden(SECRET), A_USER_L3, 0);
}

FORBIDDEN(hide_then_claim, HIDDEN, UNLESS_OFF)
{
	hidden(SECRET);
	return CLAIM(USER_L3, NEIGHBOUR, SECRET);
}

FORBIDDEN(hide_then_release, HIDDEN, UNLESS_OFF)
{
	hidden(SECRET);
	return RELEASE(SECRET);
}

FORBIDDEN(hide_then_patch, HIDDEN, UNLESS_OFF)
{
	return CALL(PATCH_TEXT, hidden(SECRET), 4);
}

FORBIDDEN(hide_then_load_as_root, HIDDEN, UNLESS_OFF)
{
	return CALL(SWITCH_MM, hidden(SECRET), 2);
}

TEST(hide_needs_the_records, ENFORCE)
{
	kernel_start(test->mode);
	expect_refusal(SECRET, HILPS_RULE_CALL);
}

HIDING(hide_only_plain_data)
{
	EXPECT(checked_hide(SECRET, HILPS_ROLE_USER_L3, 0) == (HILPS_REFUSED | HILPS_RULE_CALL));
	expect_refusal(UART, HILPS_RULE_FRAMES);
	expect_refusal(SECRET + 8, HILPS_RULE_FRAMES);
	expect_refusal(RECORDS, HILPS_RULE_HIDDEN);
	expect_refusal(GATE_START, HILPS_RULE_GATE);
	expect_refusal(hidden(SECRET), HILPS_RULE_HIDDEN);
	expect_refusal(A_USER_L3, HILPS_RULE_TABLES);
	expect_refusal(ARG_PAGES, HILPS_RULE_STALE);

	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC)));
	must(SET(A_KERNEL_L3, 0));
	expect_refusal(POOL(0), HILPS_RULE_TEXT);
}

/* So neither the seal nor a guarded write can meet a hidden frame. */
HIDING(hide_spares_the_image)
{
	must(SET(image_entry(RODATA, 3), 0));
	expect_refusal(RODATA, HILPS_RULE_SEALED);
}

/* Audit mode leaves such a frame as data, with a count of its executable leaves. */
TEST(hide_spares_executable_data, AUDIT)
{
	boot_with_tables(test->mode);
	must(SET(A_USER_L3, page(SECRET, USER_RW)));
	EXPECT(!is_refusal(status_of(SET(linear_entry(SECRET), page(SECRET, KERNEL_EXEC)))));
	must(SET(A_USER_L3, 0));
	expect_refusal(SECRET, HILPS_RULE_TEXT);
}

static void expect_leaf_to_hold(u64 pa, u64 entry, u64 desc)
{
	must(SET(entry, desc));
	expect_refusal(pa, HILPS_RULE_STALE);
	must(SET(entry, 0));
	checked_reveal(hidden(pa));
}

static void try_each_size(u64 access)
{
	expect_leaf_to_hold(SECRET, A_USER_L3, page(SECRET, access));
	expect_leaf_to_hold(SECRET, A_USER_L3, page(NEIGHBOUR, access | D_CONTIGUOUS));
	expect_leaf_to_hold(SECRET, SPARE(A_USER_L2), block(FAR_POOL(0), access));
	expect_leaf_to_hold(SECRET, SPARE(A_USER_L2),
			    block(FAR_POOL(0) + MB(4), access | D_CONTIGUOUS));
	expect_leaf_to_hold(HIGH_RAM + MB(500), SPARE(A_USER_L1), block(HIGH_RAM, access));
}

HIDING(hide_waits_for_every_leaf)
{
	try_each_size(USER_RO);
	try_each_size(USER_RW);
	must(SET(linear_entry(SECRET), page(SECRET, KERNEL_RO)));
	try_each_size(USER_RO);
	must(SET(linear_entry(SECRET), 0));
	try_each_size(USER_RO);
}

TEST(hide_counts_adopted_leaves, ENFORCE)
{
	kernel_start(test->mode);
	must(SET(A_KERNEL_L3, page(SECRET, KERNEL_RO)));
	EXPECT(!kernel_lock_down());
	expect_leaf_to_hold(SECRET, A_KERNEL_L3, page(SECRET, KERNEL_RO));
}

static void fork_and_leave(u64 desc, u64 first, u64 last)
{
	must(SET(A_USER_L3, desc));
	must(FORK(A_USER_L3, CHILD, 0));
	must(CLEAR(first, 0));
	expect_refusal(SECRET, HILPS_RULE_STALE);
	must(CLEAR(last, 0));
	checked_reveal(hidden(SECRET));
}

HIDING(hide_counts_forked_leaves)
{
	const u64 kinds[] = { USER_RO, USER_RW, USER_RO | D_CONTIGUOUS, USER_RW | D_CONTIGUOUS };

	must(CLAIM(USER_L3, CHILD));
	for (size_t i = 0; i < COUNT(kinds); i++) {
		fork_and_leave(page(SECRET, kinds[i]), A_USER_L3, CHILD);
		fork_and_leave(page(SECRET, kinds[i]), CHILD, A_USER_L3);
	}
}

HIDING(hide_after_other_roles)
{
	must(CLAIM(USER_L3, SECRET));
	must(RELEASE(SECRET));
	expect_leaf_to_hold(SECRET, A_USER_L3, page(SECRET, USER_RO));
	must(CLAIM(USER_L3, SECRET));
}

HIDING(hide_two_in_one_span)
{
	const struct call map = SET(A_KERNEL_L2, block(FAR_POOL(0), KERNEL_RO));

	hidden(SECRET);
	hidden(NEIGHBOUR);
	must(SET(A_USER_L3, page(FAR_POOL(0), USER_RO)));
	checked_reveal(SECRET);
	EXPECT(status_of(map) == (HILPS_REFUSED | HILPS_RULE_HIDDEN));
	checked_reveal(NEIGHBOUR);
	must(map);
}

/* checked_reveal() knows what each must become. */
HIDING(hide_distrusts_the_alias)
{
	const u64 forged[] = {
		~D_VALID,
		HILPS_ALIAS_HIDDEN | RECORDS,
		~(D_VALID | D_DBM | D_PXN),
		page(NEIGHBOUR, KERNEL_RW | HILPS_ALIAS_HIDDEN),
		~(D_VALID | HILPS_ALIAS_HIDDEN),
	};

	for (size_t i = 0; i < COUNT(forged); i++) {
		must(SET(linear_entry(hidden(SECRET)), forged[i]));
		checked_reveal(SECRET);
	}
}

HIDING(hide_outlives_the_linear_map)
{
	u64 link = slot_of(ram_read(LINEAR_ROOT) & D_ADDRESS, (SECRET % GB(1)) / MB(2));

	hidden(SECRET);
	hidden(NEIGHBOUR);
	must(SET(link, 0));
	checked_reveal(SECRET);

	must(SET(link, link_to(A_KERNEL_L3)));
	must(SET(linear_entry(NEIGHBOUR), HILPS_ALIAS_HIDDEN));
	checked_reveal(NEIGHBOUR);
	EXPECT(has_alias(NEIGHBOUR));
}

static void finish_hiding(const char *step)
{
	unlock(&kernel_lock);
	EXPECT(machine_hide(1, SECRET, FIRST_HIDDEN_ROLE, NOTE).result);
}

/* Another CPU holds the lock, and is about to hide the frame. */
TEST(hide_from_a_watching_application, ENFORCE)
{
	u64 word;

	boot_with_tables(test->mode);
	EXPECT(watch_read(&word, SECRET + LINEAR_OFFSET, sizeof(word)));
	lock(&kernel_lock);
	machine.racing = true;
	machine.meddle = finish_hiding;
	EXPECT(!watch_read(&word, SECRET + LINEAR_OFFSET, sizeof(word)));
}
