// SPDX-License-Identifier: GPL-2.0-only
/* Guarded regions. test_sealed.c shows that the kernel has no other way to write them. */
#include "policy.h"

#define RISING	(GUARDED + GUARDED_SIZE)
#define FIXED	(RISING + sizeof(u32))

static void boot_with_guards(enum hilps_mode boot_mode)
{
	kernel_start(boot_mode);
	EXPECT(!must(declare_call("rising", RISING, sizeof(u32), HILPS_GUARD_RISING)));
	EXPECT(!must(declare_call("fixed", FIXED, sizeof(u32), HILPS_GUARD_FIXED)));
	EXPECT(!kernel_lock_down());
	must(CALL(SEAL));
}

static u64 write_path(const char *path, size_t size)
{
	char value[GUARDED_SIZE] = "";

	memcpy(value, path, size);
	return must(write_call(GUARDED, value, sizeof(value)));
}

static u64 write_number(u64 pa, u32 value)
{
	return must(write_call(pa, &value, sizeof(value)));
}

TEST(guard_logs_all_that_it_stores, ENFORCE)
{
	struct hilps_record record;

	boot_with_guards(test->mode);
	EXPECT(!write_path("/a\0hidden", 9));
	EXPECT(!memcmp(ram_at(GUARDED), "/a\0\0\0\0\0\0\0", 9));
	record = last_record(HILPS_KIND_WRITE);
	EXPECT(record.entry.size == 2 && !strcmp((char *)record.data, "/a"));
	EXPECT(!strcmp((char *)record.entry.act.args, "path") && record.entry.act.by.pid == A_PID);
	EXPECT(record.entry.verdict == HILPS_VERDICT(HILPS_ACTION_LOG, 0));
}

static void try_forbidden_writes(const struct test *test)
{
	bool enforcing = test->mode == HILPS_MODE_ENFORCE;
	u64 expected = enforcing ? HILPS_ANSWER_DENIED : HILPS_ANSWER_DONE;

	boot_with_guards(test->mode);
	EXPECT(!LOAD(RULE(DENY, WRITE, 0, 0, .key = "path", .bits = 8 * HILPS_GUARD_NAME_SIZE)));
	EXPECT(!write_number(RISING, 2) && !write_number(RISING, 2));

	EXPECT(write_path("/b", 2) == expected);
	EXPECT(write_number(RISING, 1) == expected);
	EXPECT(write_number(FIXED, 7) == expected);
	EXPECT(!strcmp(ram_at(GUARDED), enforcing ? "" : "/b"));
	EXPECT(ram_read(RISING) == (enforcing ? 2 : 7ULL << 32 | 1));
}

__REGISTER(guard_forbids, add_test_in_each_mode, .run = try_forbidden_writes)

TEST(guard_writes_nothing_else, ENFORCE)
{
	char unending[GUARDED_SIZE + 1];

	boot_with_guards(test->mode);
	memset(unending, 'x', sizeof(unending));
	EXPECT(must(write_call(GUARDED, unending, GUARDED_SIZE)) == HILPS_ANSWER_INVALID);
	unending[GUARDED_SIZE] = '\0';
	EXPECT(must(write_call(GUARDED, unending, sizeof(unending))) == HILPS_ANSWER_INVALID);
	EXPECT(write_number(GUARDED + 1, 1) == HILPS_ANSWER_UNKNOWN);
	EXPECT(write_number(FILTER, 1) == HILPS_ANSWER_UNKNOWN);
	EXPECT(must(declare_call("late", RODATA, 4, HILPS_GUARD_BYTES)) == HILPS_ANSWER_DENIED);
	EXPECT(write_number(RODATA, 1) == HILPS_ANSWER_UNKNOWN);
	EXPECT(!ram_read(GUARDED));
}

TEST(guard_never_writes_a_table, ENFORCE)
{
	kernel_boot(test->mode);
	must(CLAIM(KERNEL_L3, GUARDED & -FRAME));
	EXPECT(write_path("\x03", 1) == HILPS_ANSWER_DENIED);
	EXPECT(!ram_read(GUARDED));
}

TEST(guard_declarations_are_checked, ENFORCE)
{
	const struct call bad[] = {
		declare_call("path", RISING, 4, HILPS_GUARD_BYTES),
		declare_call("empty", RISING, 0, HILPS_GUARD_STRING),
		declare_call("writable", IMAGE_DATA - 2, 4, HILPS_GUARD_BYTES),
		declare_call("text", RODATA - 4, 4, HILPS_GUARD_BYTES),
		declare_call("wide", RISING, 8, HILPS_GUARD_RISING),
		declare_call("odd", RISING, 4, HILPS_GUARD_RISING + 1),
	};

	kernel_start(test->mode);
	for (size_t i = 0; i < COUNT(bad); i++)
		EXPECT(must(bad[i]) == HILPS_ANSWER_INVALID);
	for (int i = 1; i <= HILPS_MAX_GUARDS; i++)
		EXPECT(must(declare_call((char[]){ i, 0 }, RODATA + i, 1, HILPS_GUARD_BYTES)) ==
		       (i < HILPS_MAX_GUARDS ? HILPS_ANSWER_DONE : HILPS_ANSWER_FULL));
}
