// SPDX-License-Identifier: GPL-2.0-only
/* What the directed tests share. */
#include "test.h"

void boot_with_tables(enum hilps_mode boot_mode)
{
	kernel_boot(boot_mode);
	must(CLAIM(USER_L1, A_USER_L1));
	must(CLAIM(USER_L2, A_USER_L2));
	must(CLAIM(USER_L3, A_USER_L3));
	must(CLAIM(KERNEL_L2, A_KERNEL_L2));
	must(SET(A_USER_L1, link_to(A_USER_L2)));
	must(SET(A_USER_L2, link_to(A_USER_L3)));
	must(SET(slot_of(KERNEL_ROOT, 300), link_to(A_KERNEL_L2)));
	must(CALL(SWITCH_MM, A_USER_L1, 2));
}

static void expect_status(const struct test *test, u64 status)
{
	u64 expected = test->rule | HILPS_REFUSED;

	if (test->mode == HILPS_MODE_OFF && test->strictness != ALWAYS)
		expected = 0;
	if (test->mode == HILPS_MODE_AUDIT && test->strictness == IF_ENFORCING)
		expected = test->rule | HILPS_AUDITED;
	if (status != expected)
		fail("the status is %#llx, not %#llx", status, expected);
}

/* checked_call() shows that a refusal changed nothing, and that a control did its deed. */
void run_forbidden(const struct test *test)
{
	boot_with_tables(test->mode);
	expect_status(test, status_of(test->act()));
}

void run_bad_boot(const struct test *test)
{
	u64 status;

	kernel_start(test->mode);
	test->spoil();
	status = kernel_lock_down();
	expect_status(test, status);
	EXPECT(machine.gate_updates == !is_refusal(status));
}
