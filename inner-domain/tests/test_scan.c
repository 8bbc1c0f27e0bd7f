// SPDX-License-Identifier: GPL-2.0-only
/* The rule "scan". */
#include <stdio.h>
#include <string.h>

#include <hilps/scan.h>

#include "checker.h"
#include "test.h"
#include "words.h"

#define LAST_WORD	(POOL(0) + FRAME - 4)

static struct call patch_ending_in(u64 pa, u64 size, u32 word)
{
	struct call call = CALL(PATCH_TEXT, pa, size);

	((u32 *)call.page)[size / sizeof(word) - 1] = word;
	return call;
}

FORBIDDEN(scan_new_text, SCAN, IF_ENFORCING)
{
	ram_write(LAST_WORD, &(u32){ WORD_MSR_TCR }, sizeof(u32));
	return SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC));
}

FORBIDDEN(scan_text_that_was_data_again, SCAN, IF_ENFORCING)
{
	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC)));
	must(SET(A_KERNEL_L3, 0));
	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_RW)));
	ram_write(LAST_WORD, &(u32){ WORD_HVC }, sizeof(u32));
	must(SET(A_KERNEL_L3, 0));
	return SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC));
}

FORBIDDEN(scan_patch, SCAN, IF_ENFORCING)
{
	return patch_ending_in(TEXT_PAGES, 4, WORD_SMC);
}

FORBIDDEN(scan_half_of_a_literal, SCAN, IF_ENFORCING)
{
	return patch_ending_in(TEXT_PAGES, 8, WORD_DC_ISW);
}

FORBIDDEN(scan_end_of_a_long_patch, SCAN, IF_ENFORCING)
{
	return patch_ending_in(TEXT_PAGES, HILPS_MAX_PATCH, WORD_MSR_IMPDEF);
}

BAD_BOOT(scan_kernel_image, SCAN, IF_ENFORCING)
{
	ram_write(TEXT_BLOCK + MB(1), &(u32){ WORD_MSR_TTBR1 }, sizeof(u32));
}

TEST(scan_refusal_names_the_word, ENFORCE)
{
	struct hilps_reply reply;

	boot_with_tables(test->mode);
	EXPECT(machine_store(LAST_WORD, WORD_SMC));
	reply = checked_call(&SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC)));
	EXPECT(reply.address == LAST_WORD && reply.value == WORD_SMC);

	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_RO)));
	EXPECT(machine_store(LAST_WORD, WORD_NOP));
	must(SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC)));
	kernel_unwind();
}

static u64 alias_at_last_flush;

static void watch_flushes(const char *step)
{
	if (!strcmp(step, "hw_flush_tlbs"))
		alias_at_last_flush = ram_read(linear_entry(POOL(0)));
}

/* Or the kernel would fault on its own memory, through a read-only entry in a TLB. */
TEST(scan_refusal_flushes_the_restored_alias, ENFORCE)
{
	boot_with_tables(test->mode);
	EXPECT(machine_store(LAST_WORD, WORD_SMC));
	machine.meddle = watch_flushes;
	EXPECT(is_refusal(status_of(SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC)))));
	EXPECT(alias_at_last_flush && d_is_writable(alias_at_last_flush));
}

static int countdown;
static bool stored;

/* CPU 1 tries a new alias, and then any that a TLB may still hold. */
static void store_at_one_step(const char *step)
{
	struct call call = SET(A_USER_L3, page(POOL(0), USER_RW));

	if (countdown--)
		return;
	EXPECT(is_refusal(machine_call(1, call.nr, call.args).status));
	stored = machine_store(LAST_WORD, WORD_SMC);
}

TEST(scan_frame_changed_by_another_cpu, ENFORCE)
{
	struct call call = SET(A_KERNEL_L3, page(POOL(0), KERNEL_EXEC));
	int in_time = 0, too_late = 0;

	boot_with_tables(test->mode);
	for (int step = 0; ; step++) {
		u64 status;

		countdown = step;
		stored = false;
		machine.meddle = store_at_one_step;
		status = machine_call(0, call.nr, call.args).status;
		machine.meddle = NULL;
		machine_observe();
		check_rules(mode);
		EXPECT(status == (stored ? HILPS_REFUSED | HILPS_RULE_SCAN : 0));
		if (countdown >= 0)
			break;
		in_time += stored;
		too_late += !stored;

		must(SET(A_KERNEL_L3, 0));
		must(SET(linear_entry(POOL(0)), page(POOL(0), KERNEL_RW)));
		EXPECT(machine_store(LAST_WORD, WORD_NOP));
	}
	EXPECT(in_time && too_late);
}

/* With a margin on each side, where every word must pass. */
TEST(scan_every_system_word, ENFORCE)
{
	u64 forbidden = 0;

	for (u32 word = 0xd3ff0000; word < 0xd6010000; word++) {
		bool allowed = hilps_insn_allowed(word);

		if (allowed ? word_is_dangerous(word) : word_is_harmless(word))
			fail("the scan is wrong about %08x", word);
		forbidden += !allowed;
	}
	printf("#   %llu words are forbidden\n", forbidden);
}
