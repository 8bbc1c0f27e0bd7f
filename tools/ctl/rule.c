// SPDX-License-Identifier: GPL-2.0-only
/* One rule: its text, as parse.c would take it, and how it relates to another. */
#include <string.h>

#include "ctl.h"

const char *const action_names[] = { "allow", "log", "deny" };
const char *const subject_names[] = { "syscall", "ioctl", "connect", "write" };

static void describe_connect(char *end, const struct hilps_policy_rule *rule)
{
	end = stpcpy(end, rule->family ? address_text(rule->family, rule->key) : "any");
	if (rule->family && rule->bits != 128)
		end += sprintf(end, "/%d", rule->bits - (rule->family == 4 ? 96 : 0));
	if (rule->low == rule->high)
		sprintf(end, " port %u", rule->low);
	else if (rule->low || rule->high != 0xffff)
		sprintf(end, " port %u-%u", rule->low, rule->high);
}

const char *rule_text(const struct hilps_policy_rule *rule)
{
	static char text[256];
	char *end = text;

	if (rule->action >= ARRAY_SIZE(action_names) || rule->subject >= ARRAY_SIZE(subject_names))
		return "# a rule that this release does not know";
	end += sprintf(end, "%s %s ", action_names[rule->action], subject_names[rule->subject]);

	if (rule->subject == HILPS_SUBJECT_CONNECT)
		describe_connect(end, rule);
	else if (rule->subject == HILPS_SUBJECT_WRITE)
		stpcpy(end, rule->bits ? plain(rule->key, sizeof(rule->key)) : "all");
	else if (rule->subject == HILPS_SUBJECT_SYSCALL)
		stpcpy(end, rule->low == rule->high ? syscall_name(rule->low) : "all");
	else if (rule->low == rule->high)
		stpcpy(end, ioctl_name(rule->low));
	else if (rule->low || rule->high != 0xffff)
		sprintf(end, "0x%x-0x%x", rule->low, rule->high);
	else
		stpcpy(end, "all");
	return text;
}

/* Whether @wide matches all that @narrow does. */
bool rule_covers(const struct hilps_policy_rule *wide, const struct hilps_policy_rule *narrow)
{
	return wide->subject == narrow->subject &&
	       (u16)wide->low <= (u16)narrow->low && (u16)narrow->high <= (u16)wide->high &&
	       (!wide->family || wide->family == narrow->family) &&
	       wide->bits <= narrow->bits && hilps_same_bits(wide->key, narrow->key, wide->bits);
}
