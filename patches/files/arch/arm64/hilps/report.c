// SPDX-License-Identifier: GPL-2.0-only
/* Log what the inner domain refuses. */
#include "internal.h"

#include <linux/export.h>

#define CALL_NAME(id, name)	[HILPS_CALL_##id] = #name,
#define RULE_NAME(id, name)	[HILPS_NR_CALLS + HILPS_RULE_##id] = #name,

const char *const hilps_stat_names[HILPS_NR_STATS] = {
	HILPS_CALLS(CALL_NAME)
	HILPS_RULES(RULE_NAME)
};

void hilps_report(u64 nr, u64 status, u64 address, u64 value, unsigned long caller)
{
	/* The scheduler makes these two with its locks held. */
	bool defer = nr == HILPS_CALL_SWITCH_MM || nr == HILPS_CALL_SET_REGISTER;
	char line[128];

	snprintf(line, sizeof(line), "%s %s rule=%s address=%#llx value=%#llx",
		 status & HILPS_REFUSED ? "refused" : "audited",
		 nr < HILPS_NR_CALLS ? hilps_stat_names[nr] : "unknown",
		 hilps_stat_names[HILPS_NR_CALLS + HILPS_STATUS_RULE(status)], address, value);

	if (defer)
		printk_deferred(KERN_ERR pr_fmt("%s caller=%pS\n"), line, (void *)caller);
	else
		pr_err("%s caller=%pS\n", line, (void *)caller);
}
EXPORT_SYMBOL_GPL(hilps_report);
