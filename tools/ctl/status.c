// SPDX-License-Identifier: GPL-2.0-only
/* The commands that describe the running system, and the one for vendors' applications. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

#define SYSFS	"/sys/kernel/hilps/"

static void copy_out(const char *label, const char *path)
{
	FILE *file = fopen(path, "r");
	int c;

	if (!file)
		die("%s: %s; it needs CONFIG_HILPS, and /sys mounted", path, strerror(errno));
	fputs(label, stdout);
	while ((c = getc(file)) != EOF)
		putchar(c);
	fclose(file);
}

int command_stats(const struct options *options)
{
	copy_out("", SYSFS "stats");
	copy_out("", SYSFS "events");
	return EXIT_SUCCESS;
}

int command_status(const struct options *options)
{
	struct hilps_record mark = begin_pass(0);
	const struct hilps_act *log = &mark.entry.act;
	struct hilps_message policy = { 0 };
	char name[HILPS_GUARD_NAME_SIZE + 1];

	copy_out("mode:    ", SYSFS "mode");
	copy_out("switch:  ", SYSFS "switch");
	copy_out("dma:     ", SYSFS "dma");
	printf("key:     %s%s\n", key_state_name(log->number),
	       log->number == HILPS_KEY_TAKEN ? "" : "; the log verifies only here, until reboot");

	if (!tell(HILPS_MONITOR, HILPS_MONITOR_STATUS, &policy))
		printf("policy:  %llu rule%s, %s, digest %s\n", policy.args[0],
		       policy.args[0] == 1 ? "" : "s", policy.args[1] ? "locked" : "not locked",
		       digest_text(&policy.args[2]));
	printf("guards: ");
	for (unsigned int i = 0; get_guard(i, name); i++)
		printf(" %s", plain_string(name));
	printf("\nlog:     %llu read, %llu waiting, %llu lost\n", mark.sequence, log->args[2],
	       log->args[1]);
	return EXIT_SUCCESS;
}

static u64 number_argument(const char *word, u64 max)
{
	u64 value;

	if (!parse_number(word, max, &value))
		die("'%s' is not a number up to %#llx", plain_string(word), max);
	return value;
}

int command_tell(const struct options *options)
{
	const char *app = options->words[0];
	u32 op = number_argument(options->words[1], HILPS_OP_KERNEL - 1);
	struct hilps_message message = { 0 };
	int error = ENOENT;

	for (size_t i = 0; options->words[2 + i]; i++)
		message.args[i] = number_argument(options->words[2 + i], ~0ULL);
	if (strlen(app) <= HILPS_APP_NAME_SIZE)
		error = tell(app, op, &message);
	if (error)
		die("%s: %s", plain_string(app),
		    error == ENOENT ? "no such application, operation or object" : strerror(error));

	for (size_t i = 0; i < ARRAY_SIZE(message.args); i++)
		printf("%s0x%llx", i ? " " : "", message.args[i]);
	putchar('\n');
	return EXIT_SUCCESS;
}
