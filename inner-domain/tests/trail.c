// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <sys/mman.h>

#include "call.h"

#define TRAIL_LENGTH	16
#define UNFINISHED	(~1ULL)

static struct trail {
	u64 count;
	struct call calls[TRAIL_LENGTH];
	u64 statuses[TRAIL_LENGTH];
} *trail;

void trail_init(void)
{
	trail = mmap(NULL, sizeof(*trail), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		     -1, 0);
	if (trail == MAP_FAILED)
		fail("no memory for the trail");
}

void trail_clear(void)
{
	trail->count = 0;
}

void trail_add(const struct call *call)
{
	trail->calls[trail->count++ % TRAIL_LENGTH] = *call;
	trail_set_status(UNFINISHED);
}

void trail_set_status(u64 status)
{
	trail->statuses[(trail->count - 1) % TRAIL_LENGTH] = status;
}

static void print_status(u64 status)
{
	if (status == UNFINISHED || status == STATUS_STOPPED)
		puts(": did not return");
	else if (status && HILPS_STATUS_RULE(status) < HILPS_NR_RULES)
		printf(": %s, %s\n", is_refusal(status) ? "refused" : "audited",
		       rule_names[HILPS_STATUS_RULE(status)]);
	else
		printf(": %#llx\n", status);
}

static void print_call(const struct call *call)
{
	if (call->nr < HILPS_NR_CALLS)
		printf("#   cpu %d: %s", call->cpu, call_names[call->nr]);
	else
		printf("#   cpu %d: %#llx", call->cpu, call->nr);
	printf("(%#llx, %#llx, %#llx)", call->args[0], call->args[1], call->args[2]);

	if (call->nr == HILPS_CALL_CLAIM_TABLES || call->nr == HILPS_CALL_RELEASE_TABLES)
		for (u64 i = 0; i < call->args[0] && i < HILPS_MAX_BATCH; i++)
			printf(" %#llx", call->page[i]);
	for (int i = 0; i < 6 && takes_list(call); i++)
		printf(" %#llx", call->list[i]);
	for (int i = 0; i < 4 && call->nr == HILPS_CALL_FIRMWARE; i++)
		printf(" %#llx", call->firmware[i]);
	if (call->nr == HILPS_CALL_PATCH_TEXT)
		printf(" %#llx...", call->page[0]);
}

void trail_print(void)
{
	u64 first = trail->count > TRAIL_LENGTH ? trail->count - TRAIL_LENGTH : 0;

	puts("# the last calls:");
	for (u64 i = first; i < trail->count; i++) {
		print_call(&trail->calls[i % TRAIL_LENGTH]);
		print_status(trail->statuses[i % TRAIL_LENGTH]);
	}
}
