// SPDX-License-Identifier: GPL-2.0-only
/* The policy commands. */
#include <errno.h>
#include <sodium/crypto_generichash_blake2b.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "ctl.h"

static struct policy policy;

static bool is_guard(const void *key)
{
	char name[HILPS_GUARD_NAME_SIZE + 1];

	for (unsigned int i = 0; get_guard(i, name); i++)
		if (!memcmp(name, key, HILPS_GUARD_NAME_SIZE))
			return true;
	return false;
}

/* Only the running kernel knows its guards. */
static void check_guards(const char *path)
{
	for (unsigned int i = 0; i < policy.count; i++) {
		const struct hilps_policy_rule *rule = &policy.rules[i];

		if (rule->subject == HILPS_SUBJECT_WRITE && rule->bits && !is_guard(rule->key))
			die("%s: line %u: there is no guard '%s'; see 'hilpsctl status'",
			    input_name(path), policy.lines[i], rule->key);
	}
}

static void warn_of_lock_out(const char *path)
{
	static const char *const vital[] = { "execve", "openat", "read", "write", "mmap",
					     "exit_group", "rt_sigreturn" };

	for (size_t i = 0; i < ARRAY_SIZE(vital); i++) {
		struct hilps_policy_rule call = { .subject = HILPS_SUBJECT_SYSCALL };
		unsigned int first = 0;

		find_syscall(vital[i], &call.low);
		call.high = call.low;
		while (first < policy.count && !rule_covers(&policy.rules[first], &call))
			first++;
		if (first < policy.count && policy.rules[first].action == HILPS_ACTION_DENY) {
			complain("%s: line %u: warning: with %s denied, hardly any program runs",
				 input_name(path), policy.lines[first], vital[i]);
			return;
		}
	}
}

static void read_policy(const char *path, bool against_kernel)
{
	parse_policy(path, &policy);
	if (against_kernel)
		check_guards(path);
	warn_of_lock_out(path);
}

int command_check(const struct options *options)
{
	u8 digest[HILPS_DIGEST_SIZE] = { 0 }, last[HILPS_DIGEST_SIZE];

	read_policy(options->words[0], device_is_there());
	for (unsigned int i = 0; i < policy.count; i++)
		crypto_generichash_blake2b(digest, sizeof(digest), (const u8 *)&policy.rules[i],
					   sizeof(*policy.rules),
					   memcpy(last, digest, sizeof(last)), sizeof(last));
	printf("%u rule%s, digest %s\n", policy.count, policy.count == 1 ? "" : "s",
	       digest_text(digest));
	return EXIT_SUCCESS;
}

/* The monitor has one draft, and a policy is read a rule at a time. */
static void take_turn(void)
{
	flock(device(), LOCK_EX);
}

static void must_tell(u32 op, struct hilps_message *message)
{
	int error = tell(HILPS_MONITOR, op, message);

	if (error == EPERM && op == HILPS_MONITOR_LOAD)
		die("the policy is locked until the next boot, and stays as it was");
	if (error)
		die("the monitor refuses: %s; the policy stays as it was", strerror(error));
}

int command_load(const struct options *options)
{
	read_policy(options->words[0], true);

	take_turn();
	must_tell(HILPS_MONITOR_BEGIN, &(struct hilps_message){ 0 });
	for (unsigned int i = 0; i < policy.count; i++) {
		struct hilps_message message = { .size = sizeof(*policy.rules) };

		memcpy(message.data, &policy.rules[i], message.size);
		must_tell(HILPS_MONITOR_ADD, &message);
	}
	must_tell(HILPS_MONITOR_LOAD, &(struct hilps_message){ .args = { policy.count } });
	return EXIT_SUCCESS;
}

int command_show(const struct options *options)
{
	struct hilps_message status = { 0 };

	take_turn();
	must_tell(HILPS_MONITOR_STATUS, &status);
	if (status.args[0] > HILPS_MAX_RULES)
		die("the policy has more rules than this release knows of");
	for (policy.count = 0; policy.count < status.args[0]; policy.count++) {
		struct hilps_message message = { .args = { policy.count } };

		must_tell(HILPS_MONITOR_GET, &message);
		memcpy(&policy.rules[policy.count], message.data, sizeof(*policy.rules));
	}
	flock(device(), LOCK_UN);

	printf("version 1%s\n", status.args[1] ? "  # locked" : "");
	for (unsigned int i = 0; i < policy.count; i++)
		printf("%-39s # rule %u\n", rule_text(&policy.rules[i]), i + 1);
	return EXIT_SUCCESS;
}

int command_lock(const struct options *options)
{
	take_turn();
	must_tell(HILPS_MONITOR_LOCK, &(struct hilps_message){ 0 });
	return EXIT_SUCCESS;
}
