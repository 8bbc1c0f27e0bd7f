// SPDX-License-Identifier: GPL-2.0-only
/* The calling convention: numbers, arguments and registers. */
#include "test.h"

#include <linux/seq_file.h>
#include <uapi/linux/psci.h>

#include <asm/daifflags.h>

#define LOGGED_REPEATS	32

/* Whatever the call was about, the fixture and the MMU must be as they were. */
static void refuse(struct test *t, struct idc call, u64 address, u64 value)
{
	u64 tcr, ttbr0, ttbr1;

	guard(irqsave)();
	tcr = read_sysreg(tcr_el1);
	ttbr0 = read_sysreg(ttbr0_el1);
	ttbr1 = read_sysreg(ttbr1_el1);
	memset64(hilps_args(), t->target, PTRS_PER_PTE);

	attempt_about(t, call, address, value);

	check_eq(t, read_sysreg(tcr_el1), tcr);
	check_eq(t, read_sysreg(ttbr0_el1), ttbr0);
	check_eq(t, read_sysreg(ttbr1_el1), ttbr1);
	check(t, !memchr_inv(__va(data_frame(t)), (u8)DATA_PATTERN, PAGE_SIZE));
	check(t, !memchr_inv(__va(user_l3(t)), 0, PAGE_SIZE));
	check_eq(t, is_writable(__va(user_l3(t))), !protecting());
}

static void refuse_args(struct test *t, u64 nr, u64 a0, u64 a1)
{
	refuse(t, (struct idc){ nr, a0, a1 }, a0, a1);
}

static void closed(struct test *t)
{
	u64 tcr = read_sysreg(tcr_el1) ^ TCR_TBI0;

	refuse(t, (struct idc){ t->row->bits, tcr }, tcr, t->row->bits);
}

static void bad_register(struct test *t)
{
	refuse_args(t, HILPS_CALL_SET_REGISTER, HILPS_NR_REGS, 0);
	refuse_args(t, HILPS_CALL_SET_REGISTER, BIT(32) | HILPS_REG_SCTLR, read_sysreg(sctlr_el1));
}

static void bad_stat(struct test *t)
{
	refuse_args(t, HILPS_CALL_READ_STAT, HILPS_NR_STATS, 0);
	refuse_args(t, HILPS_CALL_READ_STAT, U64_MAX, 0);
}

static void bad_root(struct test *t)
{
	refuse_args(t, HILPS_CALL_SWITCH_MM, user_l1(t) | TTBR_CNP_BIT, 0);
	refuse_args(t, HILPS_CALL_SWITCH_MM, user_l1(t) | BIT(48), 0);
}

static void bad_asid(struct test *t)
{
	refuse_args(t, HILPS_CALL_SWITCH_MM, user_l1(t), BIT(16) | HILPS_INNER_ASID);
}

static void bad_entry(struct test *t)
{
	refuse_args(t, t->row->bits, user_l3(t) + sizeof(u32), DATA_PATTERN);
	refuse_args(t, t->row->bits, user_l3(t) | BIT(63), DATA_PATTERN);
	refuse_args(t, t->row->bits, (u64)__va(user_l3(t)), DATA_PATTERN);
}

static void bad_count(struct test *t)
{
	refuse_args(t, t->row->bits, 0, HILPS_ROLE_USER_L3);
	refuse_args(t, t->row->bits, HILPS_MAX_BATCH + 1, HILPS_ROLE_USER_L3);
	refuse_args(t, t->row->bits, BIT(32) | 1, HILPS_ROLE_USER_L3);
}

static void bad_role(struct test *t)
{
	refuse_args(t, HILPS_CALL_CLAIM_TABLES, 1, HILPS_ROLE_TEXT);
	refuse_args(t, HILPS_CALL_CLAIM_TABLES, 1, HILPS_ROLE_KERNEL_L1);
	refuse_args(t, HILPS_CALL_CLAIM_TABLES, 1, HILPS_NR_ROLES);
	refuse_args(t, HILPS_CALL_CLAIM_TABLES, 1, BIT(32) | HILPS_ROLE_USER_L3);
}

static void bad_frame(struct test *t)
{
	struct idc call = { t->row->bits, 1, HILPS_ROLE_USER_L3 };

	t->target += sizeof(u64);
	refuse(t, call, t->target, 0);
	t->target = FRAME_MASK;
	refuse(t, call, t->target, 0);
}

static void bad_patch_size(struct test *t)
{
	refuse_args(t, HILPS_CALL_PATCH_TEXT, t->target, 0);
	refuse_args(t, HILPS_CALL_PATCH_TEXT, t->target, 2);
	refuse_args(t, HILPS_CALL_PATCH_TEXT, t->target, HILPS_MAX_PATCH + 4);
	refuse_args(t, HILPS_CALL_PATCH_TEXT, t->target + 4, -4);
}

static void bad_patch_address(struct test *t)
{
	refuse_args(t, HILPS_CALL_PATCH_TEXT, t->target + 2, 4);
	refuse_args(t, HILPS_CALL_PATCH_TEXT, t->target + PAGE_SIZE - 4, 8);
	refuse_args(t, HILPS_CALL_PATCH_TEXT, FRAME_MASK, 4);
}

static void bad_conduit(struct test *t)
{
	refuse(t, (struct idc){ HILPS_CALL_FIRMWARE, HILPS_CONDUIT_HVC + 1 }, 0, 0);
}

/* This call must be no way around the list that the firmware call has. */
static void bad_mitigation(struct test *t)
{
	refuse_args(t, HILPS_CALL_MITIGATE, PSCI_0_2_FN64_CPU_ON, 0);
}

/* The log falls silent, and the counter does not. */
static void flood(struct test *t)
{
	const struct idc call = { HILPS_CALL_READ_STAT, HILPS_NR_STATS + 1 };

	for (int i = 0; i < LOGGED_REPEATS; i++)
		attempt_about(t, call, call.a0, 0);
	seq_puts(t->transcript, "note hilps: the last line repeats; see *\n");
	for (int i = 0; i < LOGGED_REPEATS; i++) {
		check(t, hilps_refused(hilps_call(call.nr, call.a0, 0, 0)));
		seq_puts(t->transcript, "count call\n");
	}
	attempt(t, call.nr, call.a0 + 1, 0);
}

/* A scratch register comes back as 0, or with something that the kernel knew. */
static u64 scratch_value(const struct snapshot *before, int n)
{
	switch (n) {
	case 9:
		return before->daif;
	case 10 ... 11:
		return read_sysreg(tcr_el1);
	case 16:
		return before->sp;
	default:
		return 0;
	}
}

/* The row's bits are the exceptions to mask. */
static void registers(struct test *t)
{
	struct snapshot regs[2], *before = &regs[0], *after = &regs[1];

	scoped_guard(preempt) {
		u64 daif = read_sysreg(daif);

		write_sysreg(daif | t->row->bits, daif);
		snapshot_call(HILPS_CALL_NULL, regs);
		write_sysreg(daif, daif);
	}

	after->x[17] &= ~PSR_SSBS_BIT;
	for (int n = 0; n < 18; n++)
		check_eq(t, after->x[n], scratch_value(before, n));
	for (int n = 18; n < ARRAY_SIZE(after->x); n++)
		check_eq(t, after->x[n], before->x[n]);
	check_eq(t, after->sp, before->sp);
	check_eq(t, after->daif, before->daif);
}

#define BAD(name, act, ...)	FORBID(name, CALL, act, .every_mode = true, __VA_ARGS__)

const struct test_case call_cases[] = {
	BAD(unknown,		closed, .bits = HILPS_NR_CALLS),
	BAD(unknown_high_bits,	closed, .bits = BIT(32) | HILPS_CALL_NULL),
	BAD(unknown_negative,	closed, .bits = U64_MAX),
	BAD(boot_only,		closed, .bits = HILPS_CALL_LOCK_DOWN),

	BAD(register_number,	bad_register),
	BAD(stat_index,		bad_stat),
	BAD(root_address,	bad_root),
	BAD(asid_too_wide,	bad_asid),
	BAD(entry_address,	bad_entry, .bits = HILPS_CALL_SET_ENTRY),
	BAD(cmpxchg_address,	bad_entry, .bits = HILPS_CALL_CMPXCHG_ENTRY),
	BAD(claim_role,		bad_role, .target = data_frame),
	BAD(claim_count,	bad_count, .target = data_frame, .bits = HILPS_CALL_CLAIM_TABLES),
	BAD(claim_frame,	bad_frame, .target = data_frame, .bits = HILPS_CALL_CLAIM_TABLES),
	BAD(release_count,	bad_count, .target = user_l3, .bits = HILPS_CALL_RELEASE_TABLES),
	BAD(release_frame,	bad_frame, .target = user_l3, .bits = HILPS_CALL_RELEASE_TABLES),
	BAD(patch_size,		bad_patch_size, .target = new_text),
	BAD(patch_address,	bad_patch_address, .target = new_text),
	BAD(conduit,		bad_conduit),
	BAD(mitigation,		bad_mitigation),
	BAD(flood,		flood),

	ALLOW(registers_irqs_on,	registers),
	ALLOW(registers_irqs_off,	registers, .bits = DAIF_PROCCTX_NOIRQ),
	ALLOW(registers_all_masked,	registers, .bits = DAIF_MASK),
	{}
};
