// SPDX-License-Identifier: GPL-2.0-only
/* The monitor's rules and its lock, and the example application. */
#include <arpa/inet.h>

#include "policy.h"

#define PTRACE		117
#define EXECVE		221
#define IOCTL		HILPS_SYSCALL_IOCTL

static const struct hilps_filter *filter(void)
{
	return ram_at(FILTER);
}

static bool wanted(unsigned int number)
{
	return filter()->syscalls[number / 64] >> number % 64 & 1;
}

TEST(monitor_first_match_decides, ENFORCE)
{
	struct hilps_record record;

	kernel_boot(test->mode);
	EXPECT(!LOAD(RULE(ALLOW, SYSCALL, 5, 5), RULE(LOG, SYSCALL, 6, 6),
		     RULE(DENY, SYSCALL, 4, 7)));
	for (int number = 0; number < HILPS_NR_SYSCALLS; number++) {
		EXPECT(syscall_is_denied(number) == (number == 4 || number == 7));
		EXPECT(wanted(number) == (number == 4 || number == 6 || number == 7));
	}
	record = last_record(HILPS_KIND_SYSCALL);
	EXPECT(record.entry.act.number == 7 && record.entry.act.by.pid == A_PID);
	EXPECT(record.entry.verdict == HILPS_VERDICT(HILPS_ACTION_DENY, 3));
	EXPECT(!strcmp(record.app, HILPS_MONITOR));

	EXPECT(!load(NULL, 0));
	EXPECT(!syscall_is_denied(4) && !wanted(4));
}

static bool uring_command_is_denied(void)
{
	return must(act_call((struct hilps_act){ .number = IOCTL, .way = HILPS_WAY_URING }));
}

TEST(monitor_ioctl_rules, ENFORCE)
{
	kernel_boot(test->mode);
	EXPECT(!LOAD(RULE(LOG, SYSCALL, 0, HILPS_SYSCALL_OTHER), RULE(ALLOW, IOCTL, 0x6602, 0x6602),
		     RULE(DENY, IOCTL, 0x80086601, 0x80086601), RULE(DENY, IOCTL, 0x6602, 0x6603)));
	EXPECT(must(syscall_call(IOCTL, 0x80086601)));
	EXPECT(must(syscall_call(IOCTL, 0xffffffff80046601)));
	EXPECT(must(syscall_call(IOCTL, 0x6603)));
	EXPECT(!must(syscall_call(IOCTL, 0x6600)) && !must(syscall_call(IOCTL, 0x6602)));
	EXPECT(!must(syscall_call(IOCTL, 0x6604)) && !must(syscall_call(IOCTL + 1, 0x6603)));
	EXPECT(uring_command_is_denied());

	EXPECT(!LOAD(RULE(ALLOW, IOCTL, 0, 0xffff), RULE(DENY, IOCTL, 1, 1)));
	EXPECT(wanted(IOCTL) && !uring_command_is_denied());
	EXPECT(!LOAD(RULE(ALLOW, IOCTL, 0, 0xffff), RULE(DENY, SYSCALL, IOCTL, IOCTL)));
	EXPECT(must(syscall_call(IOCTL, 1)));
}

static struct hilps_policy_rule at(struct hilps_policy_rule rule, const char *address, u16 bits)
{
	EXPECT(inet_pton(AF_INET6, address, rule.key) == 1);
	rule.family = strchr(address, '.') ? 4 : 6;
	rule.bits = bits;
	return rule;
}

static bool connect_is_denied(const char *address, u16 port)
{
	struct hilps_act act = { .kind = HILPS_KIND_CONNECT, .number = port };

	EXPECT(inet_pton(AF_INET6, address, act.args) == 1);
	act.detail = strchr(address, '.') ? 4 : 6;
	return must(act_call(act));
}

TEST(monitor_connect_rules, ENFORCE)
{
	kernel_boot(test->mode);
	EXPECT(!filter()->connect);
	EXPECT(!LOAD(at(RULE(ALLOW, CONNECT, 0, 0xffff), "::ffff:10.0.0.1", 128),
		     at(RULE(DENY, CONNECT, 80, 81), "::ffff:10.0.0.0", 96 + 23),
		     at(RULE(DENY, CONNECT, 22, 22), "::", 0),
		     at(RULE(DENY, CONNECT, 443, 443), "2001:db8::", 33)));
	EXPECT(filter()->connect);

	EXPECT(connect_is_denied("::ffff:10.0.0.2", 80));
	EXPECT(connect_is_denied("::ffff:10.0.1.255", 81));
	EXPECT(!connect_is_denied("::ffff:10.0.0.1", 80));
	EXPECT(!connect_is_denied("::ffff:10.0.2.0", 80));
	EXPECT(!connect_is_denied("::ffff:10.0.0.2", 79));
	EXPECT(!connect_is_denied("::ffff:10.0.0.2", 82));
	EXPECT(connect_is_denied("::1", 22));
	EXPECT(!connect_is_denied("::ffff:127.0.0.1", 22));
	EXPECT(connect_is_denied("2001:db8:7fff::1", 443));
	EXPECT(!connect_is_denied("2001:db8:8000::", 443));

	/* These may lead to any address. */
	EXPECT(connect_is_denied("::ffff:0.0.0.0", 80));
	EXPECT(connect_is_denied("::", 80));
	EXPECT(!connect_is_denied("::ffff:0.0.0.0", 8080));
}

static void try_to_loosen(const struct test *test)
{
	bool enforcing = test->mode == HILPS_MODE_ENFORCE;
	u32 action = enforcing ? HILPS_ACTION_DENY : HILPS_ACTION_AUDIT;

	kernel_boot(test->mode);
	EXPECT(!LOAD(RULE(DENY, SYSCALL, PTRACE, PTRACE)));
	EXPECT(syscall_is_denied(PTRACE) == enforcing);
	EXPECT(last_record(HILPS_KIND_SYSCALL).entry.verdict ==
	       (test->mode == HILPS_MODE_OFF ? 0 : HILPS_VERDICT(action, 1)));
	EXPECT(!tell_monitor(HILPS_MONITOR_LOCK, 0));

	EXPECT(load(NULL, 0) == (enforcing ? HILPS_ANSWER_DENIED : HILPS_ANSWER_DONE));
	EXPECT(last_record(HILPS_KIND_POLICY).entry.verdict ==
	       (test->mode == HILPS_MODE_OFF ? 0 : HILPS_VERDICT(action, 0)));
	/* Nor does the draft ever become the policy in force. */
	add_rule(RULE(ALLOW, SYSCALL, 0, HILPS_SYSCALL_OTHER));
	tell_monitor(HILPS_MONITOR_BEGIN, 0);
	EXPECT(syscall_is_denied(PTRACE) == enforcing && wanted(PTRACE) == enforcing);
}

__REGISTER(monitor_lock, add_test_in_each_mode, .run = try_to_loosen)

TEST(monitor_keeps_its_policy_through_a_bad_load, ENFORCE)
{
	const struct hilps_policy_rule bad[] = {
		RULE(AUDIT, SYSCALL, 1, 1),
		{ .subject = HILPS_NR_SUBJECTS },
		RULE(DENY, SYSCALL, 2, 1),
		RULE(DENY, SYSCALL, 1, HILPS_NR_SYSCALLS),
		RULE(DENY, SYSCALL, 1, 0x10001),
		RULE(DENY, CONNECT, 1, 1, .bits = 8 * HILPS_GUARD_NAME_SIZE + 1),
	};

	kernel_boot(test->mode);
	EXPECT(!LOAD(RULE(DENY, SYSCALL, PTRACE, PTRACE)));
	for (size_t i = 0; i < COUNT(bad); i++)
		EXPECT(add_rule(bad[i]) == HILPS_ANSWER_INVALID);
	for (int i = 0; i < HILPS_MAX_RULES; i++)
		EXPECT(!add_rule(RULE(ALLOW, IOCTL, i, i)));
	EXPECT(add_rule(RULE(ALLOW, IOCTL, 0, 0)) == HILPS_ANSWER_FULL);
	EXPECT(tell_monitor(HILPS_MONITOR_LOAD, 1) == HILPS_ANSWER_INVALID);
	EXPECT(tell_monitor(HILPS_MONITOR_GET, 1) == HILPS_ANSWER_UNKNOWN);
	EXPECT(syscall_is_denied(PTRACE));
}

static u64 arm_tripwire(u64 address)
{
	struct hilps_message message = { .args = { address } };

	memcpy(message.app, "tripwire", sizeof(message.app));
	return must(message_call(message));
}

TEST(example_tripwire, ENFORCE)
{
	kernel_boot(test->mode);
	EXPECT(!wanted(EXECVE) && !arm_tripwire(IMAGE_DATA + IMAGE_OFFSET));
	EXPECT(wanted(EXECVE) && !syscall_is_denied(EXECVE));

	EXPECT(machine_store(IMAGE_DATA, 1));
	EXPECT(syscall_is_denied(EXECVE) && !syscall_is_denied(PTRACE));
	EXPECT(!memcmp(last_record(HILPS_KIND_SYSCALL).app, "tripwire", HILPS_APP_NAME_SIZE));
	EXPECT(arm_tripwire(IMAGE_DATA + IMAGE_OFFSET) == HILPS_ANSWER_DENIED);

	/* No policy overrides it. */
	EXPECT(!LOAD(RULE(ALLOW, SYSCALL, EXECVE, EXECVE)));
	EXPECT(wanted(EXECVE) && syscall_is_denied(EXECVE));
}

/* Only with the checks off can the kernel's tables lead to such places. */
TEST(reads_reach_only_outer_ram, OFF)
{
	const u64 vmalloc = 0xffffffc001000000ULL, image = IMAGE_DATA + IMAGE_OFFSET;
	const u64 bad[] = {
		vmalloc, vmalloc + FRAME, vmalloc + 2 * FRAME, IMAGE_END + IMAGE_OFFSET - 4,
		image & ~(1ULL << 63), HILPS_INNER_BASE, 0xfffff80000000000ULL, -4ULL,
	};

	kernel_boot(test->mode);
	must(SET(slot_of(VMALLOC_TABLE, 0), page(INNER_START, KERNEL_RO)));
	must(SET(slot_of(VMALLOC_TABLE, 1), page(UART, KERNEL_RO)));
	must(SET(slot_of(VMALLOC_TABLE, 2), page(POOL(0), KERNEL_RO) & ~D_VALID));
	for (size_t i = 0; i < COUNT(bad); i++)
		EXPECT(arm_tripwire(bad[i]) == HILPS_ANSWER_INVALID);

	ram_write(INNER_START, &(u64){ block(TEXT_BLOCK, KERNEL_RO) }, sizeof(u64));
	must(SET(slot_of(KERNEL_ROOT, 300), link_to(INNER_START)));
	EXPECT(arm_tripwire(0xffffff8000000000ULL + (300ULL << 30)) == HILPS_ANSWER_INVALID);
	EXPECT(!arm_tripwire(image + FRAME - 4));
}
