// SPDX-License-Identifier: GPL-2.0-only
/* The rule "sealed". */
#include "test.h"

#define LAST_RODATA	(IMAGE_DATA - FRAME)

static struct call after_seal(struct call call)
{
	must(CALL(SEAL));
	return call;
}

FORBIDDEN(sealed_made_writable, SEALED, IF_ENFORCING)
{
	return after_seal(SET(image_entry(RODATA, 3), page(RODATA, KERNEL_RW)));
}

FORBIDDEN(sealed_writable_linear_alias, SEALED, IF_ENFORCING)
{
	return after_seal(SET(linear_entry(LAST_RODATA), page(LAST_RODATA, KERNEL_DIRTY)));
}

FORBIDDEN(sealed_writable_user_alias, SEALED, IF_ENFORCING)
{
	return after_seal(SET(A_USER_L3, page(RODATA, USER_RW)));
}

FORBIDDEN(sealed_made_text, SEALED, IF_ENFORCING)
{
	return after_seal(SET(A_KERNEL_L3, page(RODATA, KERNEL_EXEC)));
}

FORBIDDEN(sealed_patched, SEALED, IF_ENFORCING)
{
	return after_seal(CALL(PATCH_TEXT, RODATA, 4));
}

FORBIDDEN(sealed_claimed, TABLES, UNLESS_OFF)
{
	return after_seal(CLAIM(USER_L3, RODATA));
}

FORBIDDEN(sealed_frame_swapped, SEALED, IF_ENFORCING)
{
	return after_seal(SET(image_entry(LAST_RODATA, 3), page(POOL(0), KERNEL_RO)));
}

FORBIDDEN(sealed_text_unmapped, SEALED, IF_ENFORCING)
{
	return after_seal(SET(image_entry(TEXT_BLOCK, 2), 0));
}

FORBIDDEN(sealed_table_swapped, SEALED, IF_ENFORCING)
{
	u64 entry = image_entry(RODATA, 1);

	return after_seal(CALL(CMPXCHG_ENTRY, entry, link_to(A_KERNEL_L2), ram_read(entry)));
}

FORBIDDEN(sealed_shadowed_by_hint, SEALED, IF_ENFORCING)
{
	return after_seal(SET(image_entry(IMAGE_DATA, 3), page(POOL(6), KERNEL_RO | D_CONTIGUOUS)));
}

FORBIDDEN(sealed_twice, CALL, UNLESS_OFF)
{
	return after_seal(CALL(SEAL));
}

FORBIDDEN(seal_with_linear_alias, SEALED, UNLESS_OFF)
{
	must(SET(linear_entry(LAST_RODATA), page(LAST_RODATA, KERNEL_RW)));
	return CALL(SEAL);
}

FORBIDDEN(seal_with_writer, STALE, UNLESS_OFF)
{
	must(SET(A_USER_L3, page(LAST_RODATA, USER_RW)));
	return CALL(SEAL);
}

FORBIDDEN(seal_under_a_hint, SEALED, UNLESS_OFF)
{
	must(SET(image_entry(IMAGE_DATA, 3), page(POOL(6), KERNEL_RO | D_CONTIGUOUS)));
	return CALL(SEAL);
}

FORBIDDEN(seal_a_table, SEALED, UNLESS_OFF)
{
	must(CLAIM(USER_L3, LAST_RODATA));
	return CALL(SEAL);
}

FORBIDDEN(seal_another_frame, SEALED, UNLESS_OFF)
{
	must(SET(image_entry(RODATA, 3), page(POOL(0), KERNEL_RO)));
	return CALL(SEAL);
}

FORBIDDEN(seal_an_invalid_entry, SEALED, UNLESS_OFF)
{
	must(SET(image_entry(RODATA, 3), page(RODATA, KERNEL_RO) & ~D_VALID));
	return CALL(SEAL);
}

/* No two of the image's tables are neighbours, so each takes a pin of its own. */
FORBIDDEN(seal_too_many_tables, SEALED, UNLESS_OFF)
{
	struct hilps_boot *description = machine_description();
	const int tables = 40;

	oracle_is_blind = true;
	for (int i = 0; i < tables; i++) {
		u64 table = TINY_RAM_END - MB(16) + 2 * i * FRAME;

		must(CLAIM(KERNEL_L3, table));
		must(SET(slot_of(A_KERNEL_L2, i), link_to(table)));
		for (int slot = 0; slot < SLOTS; slot++) {
			u64 desc = page(HIGH_RAM + MB(2) * i + slot * FRAME, KERNEL_RO);

			ram_write(slot_of(table, slot), &desc, sizeof(desc));
		}
	}
	description->text_start = HIGH_RAM;
	description->rodata.end = HIGH_RAM + MB(2) * tables;
	description->rodata.start = description->rodata.end - FRAME;
	description->image_offset = GB(300) - GB(512) - HIGH_RAM;
	return CALL(SEAL);
}

/* The writable entry is still in the TLBs when the seal is made. */
TEST(seal_after_a_refusal, ENFORCE)
{
	boot_with_tables(test->mode);
	must(SET(A_USER_L3, page(LAST_RODATA, USER_RW)));
	EXPECT(is_refusal(status_of(CALL(SEAL))));
	must(SET(image_entry(RODATA, 3), page(RODATA, KERNEL_RW)));
	must(SET(image_entry(RODATA, 3), page(RODATA, KERNEL_RO)));
	must(SET(A_USER_L3, 0));
	must(CALL(SEAL));
	EXPECT(!machine_store(RODATA, 1));
}

TEST(seal_leaves_the_rest_alone, ENFORCE)
{
	boot_with_tables(test->mode);
	must(CALL(SEAL));
	must(SET(image_entry(RODATA, 3), page(RODATA, KERNEL_RO)));
	must(SET(image_entry(IMAGE_DATA, 3), 0));
	must(SET(A_USER_L3, page(RODATA, USER_RO)));
	must(CALL(PATCH_TEXT, TEXT_PAGES, 4));
	kernel_unwind();
}
