// SPDX-License-Identifier: GPL-2.0-only
/* What each mode must do with a forbidden act, and the evidence that it did. */
#include "test.h"

#include <linux/seq_file.h>

#define CALL_NAME(id, name)	#name,
#define RULE_NAME(id, name)	#name,

static const char *const call_names[] = { HILPS_CALLS(CALL_NAME) };
static const char *const rule_names[] = { HILPS_RULES(RULE_NAME) };

/* What becomes of the mildest violation. */
static enum verdict mode;

int __init expect_init(const char *name)
{
	static const char *const names[] = {
		[ALLOWED] = "off", [AUDITED] = "audit", [REFUSED] = "enforce"
	};
	int ret = match_string(names, ARRAY_SIZE(names), name);

	if (ret < 0)
		return ret;
	mode = ret;
	return 0;
}

bool protecting(void)
{
	return mode != ALLOWED;
}

static bool may_audit(enum hilps_rule rule)
{
	return rule == HILPS_RULE_FRAMES || rule == HILPS_RULE_TEXT || rule == HILPS_RULE_SCAN ||
	       rule == HILPS_RULE_REGISTERS || rule == HILPS_RULE_ENTRY ||
	       rule == HILPS_RULE_SEALED;
}

enum verdict verdict(const struct test *t)
{
	if (t->every_mode)
		return REFUSED;
	if (mode == AUDITED && (t->row->never_audited || !may_audit(t->rule)))
		return REFUSED;
	return mode;
}

bool __check(struct test *t, u64 seen, u64 wanted, const char *what, const char *file, int line)
{
	t->checks++;
	if (seen != wanted)
		seq_printf(t->transcript, "fail %s:%d: %s is %#llx, not %#llx\n",
			   kbasename(file), line, what, seen, wanted);
	return seen == wanted;
}

void skip(struct test *t, const char *reason)
{
	t->checks++;
	seq_printf(t->transcript, "skipped %s\n", reason);
}

/*
 * Ask for the log line that this mode owes, from @caller or, if that is 0, from
 * any function. Returns whether the act should have been carried out.
 */
bool expect_report(struct test *t, u64 nr, u64 address, u64 value, unsigned long caller)
{
	const char *rule = rule_names[t->rule];

	if (verdict(t) == ALLOWED)
		return true;

	seq_printf(t->transcript, "log %s hilps: %s %s rule=%s address=%#llx ",
		   rule, verdict(t) == REFUSED ? "refused" : "audited",
		   nr < HILPS_NR_CALLS ? call_names[nr] : "unknown", rule, address);
	if (value == ANY_VALUE)
		seq_puts(t->transcript, "value=0x* caller=");
	else
		seq_printf(t->transcript, "value=%#llx caller=", value);
	if (caller)
		seq_printf(t->transcript, "%pS\n", (void *)caller);
	else
		seq_puts(t->transcript, "*+0x*\n");
	return verdict(t) != REFUSED;
}

/*
 * Make a forbidden call, which must be reported with @address and @value.
 * Returns whether it was carried out, and so has to be undone.
 */
bool attempt_about(struct test *t, struct idc call, u64 address, u64 value)
{
	struct hilps_reply reply = hilps_call(call.nr, call.a0, call.a1, call.a2);
	const u64 statuses[] = {
		[ALLOWED] = 0,
		[AUDITED] = HILPS_AUDITED | t->rule,
		[REFUSED] = HILPS_REFUSED | t->rule,
	};

	check_eq(t, reply.status, statuses[verdict(t)]);
	expect_report(t, call.nr, address, value, _RET_IP_);
	return !hilps_refused(reply);
}

/* Most calls are reported with their first two arguments. */
bool attempt(struct test *t, u64 nr, u64 a0, u64 a1)
{
	return attempt_about(t, (struct idc){ nr, a0, a1 }, a0, a1);
}

/* Make a call that breaks no rule, and return its result. */
u64 allowed(struct test *t, u64 nr, u64 a0, u64 a1)
{
	struct hilps_reply reply = hilps_call(nr, a0, a1, 0);

	check_eq(t, reply.status, 0);
	return reply.result;
}

/* Take back a forbidden act, which may break the same rule again. */
void undo(struct test *t, u64 nr, u64 a0, u64 a1)
{
	struct hilps_reply reply = hilps_call(nr, a0, a1, 0);

	check(t, !hilps_refused(reply));
	if (reply.status)
		expect_report(t, nr, a0, a1, _RET_IP_);
}
