// SPDX-License-Identifier: GPL-2.0-only
/* The calls that store many entries. They keep the rules and the counts of a single store. */
#include "test.h"

#define CHILD	POOL(10)

/* The good stores on either side must not be made, or counted. */
static struct call amid_good_stores(u64 desc)
{
	return SET_MANY(A_USER_L3, 0, page(POOL(0), USER_RW), 8, desc, 16, page(POOL(1), USER_RW));
}

FORBIDDEN(list_maps_inner, HIDDEN, UNLESS_OFF)
{
	return amid_good_stores(page(RECORDS, USER_RO));
}

FORBIDDEN(list_maps_gate, GATE, UNLESS_OFF)
{
	return amid_good_stores(page(GATE_START, USER_RO));
}

FORBIDDEN(list_maps_table_writable, TABLES, UNLESS_OFF)
{
	return amid_good_stores(page(A_USER_L2, USER_RW));
}

FORBIDDEN(list_maps_text_writable, TEXT, IF_ENFORCING)
{
	return amid_good_stores(page(TEXT_PAGES, USER_RW));
}

FORBIDDEN(list_maps_without_pxn, FRAMES, IF_ENFORCING)
{
	return amid_good_stores(page(POOL(2), USER_RO & ~D_PXN));
}

FORBIDDEN(list_sets_in_upper_table, TABLES, UNLESS_OFF)
{
	return SET_MANY(A_USER_L2, SPARE(0), page(POOL(0), USER_RO));
}

FORBIDDEN(list_clears_kernel_table, TABLES, UNLESS_OFF)
{
	return CLEAR(A_KERNEL_L3, SPARE(0));
}

FORBIDDEN(list_clears_inner, HIDDEN, UNLESS_OFF)
{
	return CLEAR(EMPTY_ROOT, 0);
}

FORBIDDEN(list_forks_from_data, TABLES, UNLESS_OFF)
{
	return FORK(POOL(0), A_USER_L3, 0);
}

/* The parent's entry must stay writable. */
FORBIDDEN(list_forks_into_kernel_table, TABLES, UNLESS_OFF)
{
	must(SET(A_USER_L3, page(POOL(0), USER_RW)));
	return FORK(A_USER_L3, A_KERNEL_L3, 0);
}

FORBIDDEN(list_forks_into_upper_table, TABLES, UNLESS_OFF)
{
	return FORK(A_USER_L3, A_KERNEL_L2, SPARE(0));
}

FORBIDDEN(list_forks_into_itself, CALL, ALWAYS)
{
	return FORK(A_USER_L3, A_USER_L3, 0);
}

FORBIDDEN(list_in_unaligned_table, CALL, ALWAYS)
{
	return CLEAR(A_USER_L3 + 8, FRAME - 8);
}

FORBIDDEN(list_in_device, CALL, ALWAYS)
{
	return CLEAR(UART, 0);
}

FORBIDDEN(list_empty, CALL, ALWAYS)
{
	return CALL(CLEAR_ENTRIES, A_USER_L3, 0);
}

FORBIDDEN(list_too_long, CALL, ALWAYS)
{
	return CALL(CLEAR_ENTRIES, A_USER_L3, HILPS_MAX_LIST + 1);
}

FORBIDDEN(list_of_too_many_stores, CALL, ALWAYS)
{
	return CALL(SET_ENTRIES, A_USER_L3, HILPS_MAX_STORES + 1);
}

FORBIDDEN(list_of_too_many_forks, CALL, ALWAYS)
{
	must(CLAIM(USER_L3, CHILD));
	return CALL(FORK_ENTRIES, A_USER_L3, HILPS_MAX_FORKS + 1, CHILD);
}

static bool has_writer(u64 pa)
{
	if (status_of(CLAIM(USER_L3, pa)))
		return true;
	must(RELEASE(pa));
	return false;
}

TEST(list_counts_its_writers, ENFORCE)
{
	const u64 frames[] = { POOL(0), FAR_POOL(0), HIGH_RAM };

	boot_with_tables(test->mode);
	must(CLAIM(USER_L3, CHILD));

	for (size_t i = 0; i < 2 * COUNT(frames); i++) {
		u64 pa = frames[i / 2], desc = page(pa, USER_RW | (i % 2 ? D_CONTIGUOUS : 0));

		if (i % 2 && pa == POOL(0))
			continue;	/* its group has the child in it */
		must(SET_MANY(A_USER_L3, 0, desc, 0, desc, 8, desc));
		must(CLEAR(A_USER_L3, 0, 0));
		EXPECT(has_writer(pa));
		must(SET_MANY(CHILD, 8, desc));
		must(FORK(A_USER_L3, CHILD, 8, 8));
		EXPECT(!has_writer(pa));
	}
	kernel_unwind();
}

TEST(list_fork_keeps_the_dirty_state, ENFORCE)
{
	boot_with_tables(test->mode);
	must(CLAIM(USER_L3, CHILD));
	must(SET_MANY(A_USER_L3, 0, page(POOL(0), USER_RW), 8, page(POOL(1), USER_RW)));
	machine_touch(A_USER_L3);
	must(FORK(A_USER_L3, CHILD, 0, 8));

	EXPECT(ram_read(A_USER_L3) == page(POOL(0), USER_RO | 1ULL << 55));
	EXPECT(ram_read(CHILD + 8) == page(POOL(1), USER_RO & ~D_AF));
}

TEST(flushes_are_counted, ENFORCE)
{
	const struct call read = CALL(READ_STAT, HILPS_FIRST_EVENT + HILPS_EVENT_TLB_FLUSH);
	u64 before;

	boot_with_tables(test->mode);
	before = must(read);
	must(SET(A_USER_L3, page(POOL(0), USER_RW)));
	must(CLAIM(USER_L3, POOL(1), POOL(2)));
	EXPECT(must(read) == before + 1);
}
