// SPDX-License-Identifier: GPL-2.0-only
/* Legal sequences, in which the checker watches for stale state. */
#include "test.h"

static bool alias_is_writable(u64 pa)
{
	return d_is_writable(ram_read(linear_entry(pa)));
}

TEST(allowed_boot_protects_tables_and_text, ENFORCE)
{
	kernel_boot(test->mode);
	EXPECT(!alias_is_writable(KERNEL_ROOT));
	EXPECT(!alias_is_writable(TEXT_BLOCK));
	EXPECT(alias_is_writable(IMAGE_DATA));
	kernel_unwind();
}

TEST(allowed_boot_protects_nothing, OFF)
{
	kernel_boot(test->mode);
	EXPECT(alias_is_writable(KERNEL_ROOT));
	EXPECT(alias_is_writable(VMALLOC_TABLE));
	EXPECT(alias_is_writable(TEXT_BLOCK));
}

TEST(allowed_boot_with_shared_table, ENFORCE)
{
	kernel_start(test->mode);
	must(SET(SPARE(KERNEL_ROOT), ram_read(KERNEL_ROOT)));
	EXPECT(!kernel_lock_down());
	kernel_unwind();
}

static void claim_used_frame(enum hilps_mode boot_mode)
{
	const u64 leftover = page(INNER_START, KERNEL_RW);

	boot_with_tables(boot_mode);
	must(SET(A_USER_L3, page(POOL(0), USER_RW)));
	machine_touch(A_USER_L3);
	ram_write(slot_of(POOL(0), SLOTS - 1), &leftover, sizeof(leftover));
	EXPECT(must(SET(A_USER_L3, 0)) == (page(POOL(0), USER_RW) & ~D_RDONLY));
	must(CLAIM(USER_L3, POOL(0)));
}

TEST(allowed_claim_after_unmap, ENFORCE)
{
	claim_used_frame(test->mode);
	EXPECT(!alias_is_writable(POOL(0)));
}

TEST(allowed_claim_wipes, OFF)
{
	claim_used_frame(test->mode);
	EXPECT(alias_is_writable(POOL(0)));
}

TEST(allowed_release_after_unlink, ENFORCE)
{
	boot_with_tables(test->mode);
	must(SET(A_USER_L2, 0));
	must(RELEASE(A_USER_L3));
	EXPECT(alias_is_writable(A_USER_L3));
}

TEST(allowed_release_after_cpu_restart, ENFORCE)
{
	kernel_boot(test->mode);
	must(CALL(SWITCH_MM, EARLY_ROOT, 2));
	machine_restart_cpu(0, HILPS_START_COLD);
	must(RELEASE(EARLY_ROOT));
}

TEST(allowed_full_batch, ENFORCE)
{
	struct call call = CALL(CLAIM_TABLES, HILPS_MAX_BATCH, HILPS_ROLE_USER_L3);

	kernel_boot(test->mode);
	for (int i = 0; i < HILPS_MAX_BATCH; i++)
		call.page[i] = POOL(i);
	must(call);
	call.nr = HILPS_CALL_RELEASE_TABLES;
	must(call);
}

TEST(allowed_module_life_cycle, ENFORCE)
{
	struct call patch = { .nr = HILPS_CALL_PATCH_TEXT, .args = { POOL(0) + 8, 4 },
			      .page = { 0xd503201f } };

	kernel_boot(test->mode);
	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_RW)));
	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_RO)));
	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC)));
	EXPECT(!alias_is_writable(POOL(0)));
	must(patch);
	must(SET(A_KERNEL_L3, 0));
	must(SET(linear_entry(POOL(0)), page(POOL(0), KERNEL_RW)));
	must(CLAIM(USER_L3, POOL(0)));
}

TEST(allowed_leaves_of_every_size, ENFORCE)
{
	boot_with_tables(test->mode);
	must(SET(A_USER_L3, page(TINY_RAM, USER_RW | D_CONTIGUOUS)));
	must(SET(SPARE(A_USER_L2), block(FAR_POOL(0), USER_RW)));
	must(SET(SPARE(A_USER_L2), block(FAR_POOL(0), USER_RW | D_CONTIGUOUS)));
	must(SET(SPARE(A_USER_L1), block(HIGH_RAM, USER_RW)));
	must(SET(SPARE(KERNEL_ROOT), block(HIGH_DEVICE, KERNEL_RW)));
	kernel_unwind();
}

TEST(allowed_cmpxchg_loses_to_hardware, ENFORCE)
{
	const u64 clean = page(POOL(0), USER_RW);

	boot_with_tables(test->mode);
	must(SET(A_USER_L3, clean));
	machine_touch(A_USER_L3);
	EXPECT(must(CALL(CMPXCHG_ENTRY, A_USER_L3, 0, clean)) != clean);
	EXPECT(is_refusal(status_of(CLAIM(USER_L3, POOL(0)))));
}

/* The checks protect the alias, so the entry changes between them and the store. */
TEST(allowed_cmpxchg_loses_after_its_checks, ENFORCE)
{
	u64 entry, alias;

	kernel_boot(test->mode);
	entry = linear_entry(POOL(0));
	alias = ram_read(entry);
	EXPECT(must(CALL(CMPXCHG_ENTRY, entry, page(POOL(0), KERNEL_EXEC), alias)) != alias);
	kernel_unwind();
}
