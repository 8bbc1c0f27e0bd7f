// SPDX-License-Identifier: GPL-2.0-only
/*
 * An example: no program starts while a chosen word of kernel memory differs from
 * what it was. Copy this file to ../apps, and arm it with:
 *
 *   hilpsctl tell tripwire 0 ADDRESS
 */
#include "../app.h"

#define EXECVE		221
#define EXECVEAT	281

static struct watch_app tripwire;
static u64 address, expected;

static u32 judge(const struct hilps_act *act)
{
	u64 now;

	if (!address || act->kind != HILPS_KIND_SYSCALL ||
	    (act->number != EXECVE && act->number != EXECVEAT))
		return HILPS_VERDICT(HILPS_ACTION_ALLOW, 0);
	if (watch_read(&now, address, sizeof(now)) && now == expected)
		return HILPS_VERDICT(HILPS_ACTION_ALLOW, 0);
	return HILPS_VERDICT(HILPS_ACTION_DENY, 0);
}

/* Only once, or a faulty kernel could disarm it. */
static enum hilps_answer tell(struct hilps_message *message)
{
	if (address)
		return HILPS_ANSWER_DENIED;
	if (!watch_read(&expected, message->args[0], sizeof(expected)))
		return HILPS_ANSWER_INVALID;

	address = message->args[0];
	watch_want_syscall(&tripwire.wants, EXECVE);
	watch_want_syscall(&tripwire.wants, EXECVEAT);
	return HILPS_ANSWER_DONE;
}

static struct watch_app tripwire = { .name = "tripwire", .judge = judge, .tell = tell };
WATCH_APP(tripwire);
