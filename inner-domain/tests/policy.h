/* SPDX-License-Identifier: GPL-2.0-only */
/* What the directed tests of the watch service share. */
#ifndef TESTS_POLICY_H
#define TESTS_POLICY_H

#include <string.h>

#include "test.h"
#include "watch.h"

#define RULE(verb, what, from, to, ...)	((struct hilps_policy_rule){		\
	.action = HILPS_ACTION_##verb, .subject = HILPS_SUBJECT_##what,		\
	.low = from, .high = to, __VA_ARGS__ })
#define LOAD(...)	load((struct hilps_policy_rule[]){ __VA_ARGS__ },	\
			     COUNT(((struct hilps_policy_rule[]){ __VA_ARGS__ })))

static inline u64 tell_monitor(enum hilps_monitor_op op, u64 arg)
{
	return must(message_call((struct hilps_message){ HILPS_MONITOR, op, .args = { arg } }));
}

static inline u64 add_rule(struct hilps_policy_rule rule)
{
	struct hilps_message message = { HILPS_MONITOR, HILPS_MONITOR_ADD, .size = sizeof(rule) };

	memcpy(message.data, &rule, sizeof(rule));
	return must(message_call(message));
}

static inline u64 load(const struct hilps_policy_rule *rules, size_t count)
{
	EXPECT(!tell_monitor(HILPS_MONITOR_BEGIN, 0));
	for (size_t i = 0; i < count; i++)
		EXPECT(!add_rule(rules[i]));
	return tell_monitor(HILPS_MONITOR_LOAD, count);
}

static inline struct call syscall_call(u16 number, u64 second_argument)
{
	return act_call((struct hilps_act){ .number = number, .args[1] = second_argument });
}

static inline bool syscall_is_denied(u16 number)
{
	return must(syscall_call(number, 0));
}

static inline struct hilps_record read_log(bool begin)
{
	must(CALL(READ_LOG, begin));
	return *(const struct hilps_record *)answer();
}

/* Read all that is waiting, and return the last record of a kind. Its number is 0 if none. */
static inline struct hilps_record last_record(enum hilps_kind kind)
{
	struct hilps_record found = { 0 }, record;

	read_log(true);
	while ((record = read_log(false)).entry.act.kind != HILPS_KIND_MARK)
		if (record.entry.act.kind == kind)
			found = record;
	return found;
}

#endif /* TESTS_POLICY_H */
