// SPDX-License-Identifier: GPL-2.0-only
/* The log: tampering, overflow, and names that a process chooses. */
#include <string.h>
#include <sys/prctl.h>

#include "watch.h"

#define VERIFY		"hilpsctl log verify --partial"
#define FLOOD		70000	/* more than the largest ring holds */

static bool has_records(void)
{
	if (strcmp(mode, "off"))
		return true;
	skip("nothing is logged with hilps=off");
	return false;
}

/* Save five records and a mark. Their log has no start, so it is a partial one. */
static bool save_log(void)
{
	if (!has_records())
		return false;
	policy("log syscall getpgid");
	for (int i = 0; i < 4; i++)
		getpgid(0);
	check(!shell("hilpsctl log --json --from %llu >log", next_record()));
	check(!shell(VERIFY " log 2>/dev/null | grep -q '^intact: 5 records'"));
	return true;
}

static void tamper(const char *script, const char *finding)
{
	if (!save_log())
		return;
	check(shell("sed '%s' log | " VERIFY " - 2>complaint", script) == 1);
	check(!shell("grep -q '%s' complaint", finding));
}

static void edited_field(void)
{
	tamper("3s/\"uid\":0/\"uid\":1/", "line 3: edited");
}

/* The name "watch" becomes "batch", in the sealed record too. */
static void edited_record(void)
{
	tamper("3s/watch/batch/; 3s/7761746368/6261746368/", "line 3: edited.*tag is wrong");
}

static void gap(void)
{
	tamper("3d", "line 3: gap");
}

static void reordered(void)
{
	tamper("3{h;d}; 4G", "line 4: out of order");
}

static void cut_short(void)
{
	if (!save_log())
		return;
	check(shell("sed '$d' log | hilpsctl log verify - 2>complaint") == 1);
	check(!shell("grep -q 'cut short' complaint"));
}

static void overflow_is_counted(void)
{
	unsigned long long accounted = 0, lost = 0, count;
	const char *line;

	if (!has_records())
		return;
	policy("log syscall getpgid");
	for (int i = 0; i < FLOOD; i++)
		getpgid(0);

	for (line = new_records(); *line; line = strchr(line, '\n') + 1) {
		char event[16] = "";

		check(sscanf(line, "%*u %*s %*s %*s %15s", event) == 1);
		accounted += !strcmp(event, "syscall");
		if (sscanf(line, "%*u %*s %*s %*s lost ring=cpu count=%llu", &count) == 1)
			lost += count;
	}
	check(lost && accounted + lost == FLOOD);
}

static void names_stay_plain(void)
{
	unsigned long long first = next_record();

	if (!has_records())
		return;
	policy("log syscall getpgid");
	check(!prctl(PR_SET_NAME, "\033[2J\"\\\n\x9b"));
	getpgid(0);
	check(!prctl(PR_SET_NAME, "watch"));

	check(strstr(new_records(), " comm=\"\\x1b[2J\\x22\\x5c\\x0a\\x9b\" "));
	check(!shell("hilpsctl log --json --from %llu | grep -qF '%s'", first,
		     "\"comm\":\"\\\\x1b[2J\\\\x22\\\\x5c\\\\x0a\\\\x9b\""));
}

const struct watch_case log_cases[] = {
	{ "log.edited_field",	edited_field },
	{ "log.edited_record",	edited_record },
	{ "log.gap",		gap },
	{ "log.reordered",	reordered },
	{ "log.cut_short",	cut_short },
	{ "log.overflow",	overflow_is_counted },
	{ "log.plain_names",	names_stay_plain },
	{}
};
