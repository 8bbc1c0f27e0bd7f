// SPDX-License-Identifier: GPL-2.0-only
/*
 * The monitor judges acts by the administrator's policy. Of the rules on one
 * subject, the first that matches decides. A verdict's reason counts them from 1.
 */
#include <hilps/apps.h>

#include "../app.h"

struct policy {
	u32 syscalls[HILPS_NR_SYSCALLS];	/* the verdicts, or 0 where no rule matches */
	struct hilps_filter wants;
	u8 digest[HILPS_DIGEST_SIZE];		/* for the log: the kernel carried the rules */
	unsigned int count;
	struct hilps_policy_rule rules[HILPS_MAX_RULES];
};

/* What an act has for a rule to match. The kernel may not know all of it yet. */
struct probe {
	enum hilps_subject subject;
	u32 family;
	u16 number;
	bool any_number;
	const void *key;	/* NULL if it may be anything */
};

static struct watch_app monitor;
static struct policy policies[2];
static struct policy *in_force = &policies[0], *draft = &policies[1];
static bool locked;

static u32 stricter(u32 a, u32 b)
{
	return HILPS_VERDICT_ACTION(b) > HILPS_VERDICT_ACTION(a) ? b : a;
}

static bool may_match(const struct hilps_policy_rule *rule, const struct probe *probe)
{
	return rule->subject == probe->subject &&
	       (probe->any_number ||
		((u16)rule->low <= probe->number && probe->number <= (u16)rule->high)) &&
	       (!probe->key || ((!rule->family || rule->family == probe->family) &&
				hilps_same_bits(rule->key, probe->key, rule->bits)));
}

static bool must_match(const struct hilps_policy_rule *rule, const struct probe *probe)
{
	return (!probe->any_number || (!(u16)rule->low && (u16)rule->high == 0xffff)) &&
	       (probe->key || !rule->family);
}

/* An act that is known in part gets the strictest verdict that it might deserve. */
static __attribute__((__noinline__)) u32 search(struct probe probe)
{
	u32 verdict = 0;

	for (unsigned int i = 0; i < in_force->count; i++) {
		const struct hilps_policy_rule *rule = &in_force->rules[i];

		if (!may_match(rule, &probe))
			continue;
		verdict = stricter(verdict, HILPS_VERDICT(rule->action, i + 1));
		if (must_match(rule, &probe))
			break;
	}
	return verdict;
}

/* io_uring's commands have numbers of their own, so one may be any request. */
static u32 judge_ioctl(const struct hilps_act *act)
{
	return stricter(in_force->syscalls[HILPS_SYSCALL_IOCTL], search((struct probe){
		.subject = HILPS_SUBJECT_IOCTL,
		.number = act->args[1],
		.any_number = act->way == HILPS_WAY_URING,
	}));
}

/* 0.0.0.0 and :: lead to one of this machine's addresses, which a racing bind() can pick. */
static u32 judge_connect(const struct hilps_act *act)
{
	bool unspecified = !(act->detail == 4 ? act->args[1] >> 32 : act->args[0] | act->args[1]);

	return search((struct probe){
		.subject = HILPS_SUBJECT_CONNECT,
		.family = act->detail,
		.number = act->number,
		.key = unspecified ? NULL : act->args,
	});
}

static __attribute__((__noinline__)) u32 judge_arguments(const struct hilps_act *act)
{
	switch (act->kind) {
	case HILPS_KIND_SYSCALL:
		return judge_ioctl(act);
	case HILPS_KIND_CONNECT:
		return judge_connect(act);
	case HILPS_KIND_WRITE:
		return search((struct probe){ .subject = HILPS_SUBJECT_WRITE, .key = act->args });
	default:
		return 0;
	}
}

static u32 judge(const struct hilps_act *act)
{
	if (act->kind == HILPS_KIND_SYSCALL && act->number != HILPS_SYSCALL_IOCTL)
		return in_force->syscalls[act->number];
	return judge_arguments(act);
}

static bool is_valid(const struct hilps_policy_rule *rule)
{
	return rule->action <= HILPS_ACTION_DENY && rule->subject < HILPS_NR_SUBJECTS &&
	       rule->bits <= 8 * sizeof(rule->key) && (u16)rule->low <= (u16)rule->high &&
	       (rule->subject != HILPS_SUBJECT_SYSCALL || rule->high < HILPS_NR_SYSCALLS);
}

static void add_syscalls(const struct hilps_policy_rule *rule)
{
	for (unsigned int number = (u16)rule->low; number <= rule->high; number++) {
		if (draft->syscalls[number])
			continue;
		draft->syscalls[number] = HILPS_VERDICT(rule->action, draft->count);
		if (rule->action != HILPS_ACTION_ALLOW)
			watch_want_syscall(&draft->wants, number);
	}
}

static enum hilps_answer add(const struct hilps_message *message)
{
	struct hilps_policy_rule rule;

	memcpy(&rule, message->data, sizeof(rule));
	if (message->size != sizeof(rule) || !is_valid(&rule))
		return HILPS_ANSWER_INVALID;
	if (draft->count == HILPS_MAX_RULES)
		return HILPS_ANSWER_FULL;

	draft->rules[draft->count++] = rule;
	watch_digest(draft->digest, &rule, sizeof(rule));
	if (rule.subject == HILPS_SUBJECT_SYSCALL)
		add_syscalls(&rule);
	else if (rule.subject == HILPS_SUBJECT_IOCTL && rule.action != HILPS_ACTION_ALLOW)
		watch_want_syscall(&draft->wants, HILPS_SYSCALL_IOCTL);
	else if (rule.subject == HILPS_SUBJECT_CONNECT && rule.action != HILPS_ACTION_ALLOW)
		draft->wants.connect = true;
	return HILPS_ANSWER_DONE;
}

static enum hilps_answer begin(void)
{
	memset(draft, 0, offsetof(struct policy, rules));
	return HILPS_ANSWER_DONE;
}

static bool announce(const struct hilps_message *message, const struct policy *policy,
		     bool forbidden)
{
	struct hilps_act act = { .kind = HILPS_KIND_POLICY, .number = message->op,
				 .detail = policy->count, .by = message->by };
	enum hilps_action action = forbidden ? HILPS_ACTION_DENY : HILPS_ACTION_LOG;

	memcpy(act.args, policy->digest, sizeof(policy->digest));
	return watch_raise(&act, HILPS_VERDICT(action, 0), NULL, 0);
}

static enum hilps_answer load(const struct hilps_message *message)
{
	struct policy *old = in_force;

	if (message->args[0] != draft->count)
		return HILPS_ANSWER_INVALID;
	if (!announce(message, draft, locked))
		return HILPS_ANSWER_DENIED;

	in_force = draft;
	draft = old;
	monitor.wants = in_force->wants;
	return begin();
}

static enum hilps_answer lock(const struct hilps_message *message)
{
	if (!locked && !announce(message, in_force, false))
		return HILPS_ANSWER_DENIED;
	locked = true;
	return HILPS_ANSWER_DONE;
}

static enum hilps_answer get(struct hilps_message *message)
{
	if (message->args[0] >= in_force->count)
		return HILPS_ANSWER_UNKNOWN;
	message->size = sizeof(struct hilps_policy_rule);
	memcpy(message->data, &in_force->rules[message->args[0]], message->size);
	return HILPS_ANSWER_DONE;
}

static enum hilps_answer tell(struct hilps_message *message)
{
	switch (message->op) {
	case HILPS_MONITOR_LOAD:
		return load(message);
	case HILPS_MONITOR_LOCK:
		return lock(message);
	case HILPS_MONITOR_BEGIN:
		return begin();
	case HILPS_MONITOR_ADD:
		return add(message);
	case HILPS_MONITOR_STATUS:
		message->args[0] = in_force->count;
		message->args[1] = locked;
		memcpy(&message->args[2], in_force->digest, sizeof(in_force->digest));
		return HILPS_ANSWER_DONE;
	case HILPS_MONITOR_GET:
		return get(message);
	default:
		return HILPS_ANSWER_UNKNOWN;
	}
}

static struct watch_app monitor = { .name = HILPS_MONITOR, .judge = judge, .tell = tell };
WATCH_APP(monitor);
