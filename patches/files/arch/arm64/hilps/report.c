// SPDX-License-Identifier: GPL-2.0-only
/* Log what the inner domain refuses. */
#include "internal.h"

#include <linux/export.h>
#include <linux/hash.h>
#include <linux/ratelimit.h>

#include <asm/compiler.h>

#define NAME(id, name)	#name,
#define pr_err_deferred(fmt, ...)	printk_deferred(KERN_ERR pr_fmt(fmt), ##__VA_ARGS__)

const char *const hilps_stat_names[HILPS_NR_STATS] = {
	HILPS_CALLS(NAME)
	HILPS_RULES(NAME)
	HILPS_EVENTS(NAME)
};

#define MAX_REPEATS	32

/* A task whose mapping is refused may fault again, and again. Races do no harm. */
static bool is_flood(u64 status, u64 address, u64 value)
{
	static u64 last, repeats;
	u64 key = status ^ (address * GOLDEN_RATIO_64) ^ value;

	repeats = key == last ? repeats + 1 : 0;
	last = key;
	if (repeats == MAX_REPEATS)
		pr_err_deferred("the last line repeats; see /sys/kernel/hilps/stats\n");
	return repeats >= MAX_REPEATS;
}

/* Any user can break the rules for private code, and a device can break its own very fast. */
static bool is_too_often(u64 status)
{
	static DEFINE_RATELIMIT_STATE(limit, DEFAULT_RATELIMIT_INTERVAL, 100);

	return HILPS_STATUS_RULE(status) >= HILPS_RULE_PROGRAM && !__ratelimit(&limit);
}

static void report(u64 nr, u64 status, u64 address, u64 value, unsigned long caller)
{
	/* The scheduler makes these with its locks held. */
	bool defer = nr == HILPS_CALL_SWITCH_MM || nr == HILPS_CALL_SET_REGISTER;
	char line[256];

	if (is_flood(status, address, value) || is_too_often(status))
		return;

	snprintf(line, sizeof(line), "%s %s rule=%s address=%#llx value=%#llx caller=%pS\n",
		 status & HILPS_REFUSED ? "refused" : "audited",
		 nr < HILPS_NR_CALLS ? hilps_stat_names[nr] : "unknown",
		 hilps_stat_names[HILPS_NR_CALLS + HILPS_STATUS_RULE(status)],
		 address, value, (void *)caller);

	if (defer)
		pr_err_deferred("%s", line);
	else
		pr_err("%s", line);

	hilps_early_print(pr_fmt(""));
	hilps_early_print(line);
}

struct hilps_outcome hilps_report(u64 status, u64 result, u64 address, u64 value, u64 nr,
				  unsigned long caller)
{
	report(nr, status, address, value, ptrauth_strip_kernel_insn_pac(caller));
	return (struct hilps_outcome){ status, result };
}
EXPORT_SYMBOL_GPL(hilps_report);
