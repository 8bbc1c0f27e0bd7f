/* SPDX-License-Identifier: GPL-2.0-only */
/* Each test runs in a process of its own, and so on a machine of its own. */
#ifndef TESTS_TEST_H
#define TESTS_TEST_H

#include "kernel.h"

/* In which modes a forbidden act is refused. */
enum strictness {
	ALWAYS,
	UNLESS_OFF,	/* "off" is the control, in which it succeeds */
	IF_ENFORCING,	/* and audit mode reports it, and goes on */
};

struct test {
	const char *name;
	enum hilps_mode mode;
	void (*run)(const struct test *test);

	/* For a forbidden act or a bad lock-down. */
	struct call (*act)(void);
	void (*spoil)(void);
	enum hilps_rule rule;
	enum strictness strictness;
};

void add_test(struct test test);
void add_test_in_each_mode(struct test test);
void run_forbidden(const struct test *test);
void run_bad_boot(const struct test *test);

/* Run @body in a child process, and return whether it passed. */
bool passes(void (*body)(const struct test *test), const struct test *test);
/* A number from the environment. */
u64 setting(const char *name, u64 fallback);

#define __REGISTER(id, add, ...)						\
	__attribute__((constructor)) static void register_##id(void)		\
	{									\
		add((struct test){ .name = #id, __VA_ARGS__ });			\
	}

/* The body boots the machine itself, in @test->mode. */
#define TEST(id, boot_mode)							\
	static void id(const struct test *test);				\
	__REGISTER(id, add_test, .mode = HILPS_MODE_##boot_mode, .run = id)	\
	static void id(const struct test *test)

/* The body prepares a booted machine, and returns the call that breaks the rule. */
#define FORBIDDEN(id, broken, when)						\
	static struct call id(void);						\
	__REGISTER(id, add_test_in_each_mode, .run = run_forbidden, .act = id,	\
		   .rule = HILPS_RULE_##broken, .strictness = when)		\
	static struct call id(void)

/* The body leaves something in the boot tables for lock-down to find. */
#define BAD_BOOT(id, broken, when)						\
	static void id(void);							\
	__REGISTER(id, add_test_in_each_mode, .run = run_bad_boot, .spoil = id,	\
		   .rule = HILPS_RULE_##broken, .strictness = when)		\
	static void id(void)

#define EXPECT(condition) \
	((condition) ? (void)0 : fail("%s:%d: expected %s", __FILE__, __LINE__, #condition))

/* The tables that boot_with_tables() provides, all within a walker's reach. */
#define A_USER_L1	POOL(20)
#define A_USER_L2	POOL(21)
#define A_USER_L3	POOL(22)
#define A_KERNEL_L2	POOL(23)
#define A_KERNEL_L3	VMALLOC_TABLE
/* A slot in one of them that is free. */
#define SPARE(table)	slot_of(table, 32)

void boot_with_tables(enum hilps_mode boot_mode);

#define SET(entry, desc)	CALL(SET_ENTRY, entry, desc)

static inline u64 status_of(struct call call)
{
	return checked_call(&call).status;
}

#endif /* TESTS_TEST_H */
