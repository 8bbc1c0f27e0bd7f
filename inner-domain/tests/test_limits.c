// SPDX-License-Identifier: GPL-2.0-only
/* No counter wraps. This is the only file that looks into the core's records. */
#include "../core/frame.h"
#include "service.h"
#include "test.h"

/* Store @desc in @count slots of new tables, without the cost of checking each call. */
static void fill(enum hilps_role role, u64 desc, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		struct call call = SET(slot_of(HIGH_RAM, i), desc);

		if (i % SLOTS == 0)
			must(BATCH(CLAIM_TABLES, role, call.args[0]));
		EXPECT(!machine_call(0, call.nr, call.args).status);
	}
	machine_observe();
}

static void expect_full(enum hilps_rule rule, u64 entry, u64 desc)
{
	oracle_is_blind = true;
	EXPECT(status_of(SET(entry, desc)) == (HILPS_REFUSED | rule));
	must(SET(HIGH_RAM, 0));
	must(SET(entry, desc));
}

TEST(limit_links_to_table, ENFORCE)
{
	boot_with_tables(test->mode);
	fill(HILPS_ROLE_USER_L2, link_to(A_USER_L3), FRAME_MAX_REFS - 1);
	expect_full(HILPS_RULE_TABLES, SPARE(A_USER_L2), link_to(A_USER_L3));
}

TEST(limit_cpus_on_root, ENFORCE)
{
	boot_with_tables(test->mode);
	frame_search(EARLY_ROOT)->refs = FRAME_MAX_REFS;
	machine_observe();
	oracle_is_blind = true;
	EXPECT(status_of(CALL(SWITCH_MM, EARLY_ROOT, 2)) == (HILPS_REFUSED | HILPS_RULE_TABLES));
}

TEST(limit_executable_leaves, ENFORCE)
{
	boot_with_tables(test->mode);
	fill(HILPS_ROLE_KERNEL_L3, page(TEXT_PAGES, KERNEL_EXEC), FRAME_MAX_REFS - 1);
	expect_full(HILPS_RULE_TEXT, A_KERNEL_L3, page(TEXT_PAGES, KERNEL_EXEC));
}

/* Real leaves would need 512M of tables, so all but one are written into the records. */
TEST(limit_writable_leaves, ENFORCE)
{
	boot_with_tables(test->mode);
	*bank_span(bank_find(TINY_RAM, FRAME), TINY_RAM, SPAN_4K) = SPAN_WRITERS - 1;
	fill(HILPS_ROLE_USER_L3, page(TINY_RAM, USER_RW), 1);
	expect_full(HILPS_RULE_FRAMES, A_USER_L3, page(TINY_RAM, USER_RW));
}

/* A writer may look at the readers just before a frame is hidden. So wipe what it would see. */
TEST(limit_writer_overtaken_by_hiding, AUDIT)
{
	boot_with_tables(test->mode);
	EXPECT(!checked_hide(TINY_RAM, FIRST_HIDDEN_ROLE, 0));
	*span_readers(bank_span(bank_find(TINY_RAM, FRAME), TINY_RAM, SPAN_4K)) = 0;
	machine_observe();
	EXPECT(is_refusal(status_of(SET(A_USER_L3, page(TINY_RAM, USER_RW)))));
}
