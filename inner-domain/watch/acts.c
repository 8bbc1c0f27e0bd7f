// SPDX-License-Identifier: GPL-2.0-only
/* Bring acts and messages to the applications, and their verdicts to the rings. */
#include "../core/calls.h"
#include "../core/rule.h"
#include "../core/services.h"
#include "../crypto/keys.h"
#include "apps.h"
#include "ring.h"

#define RULE_NAME(id, name)	#name,

/* The application whose tell() is running. Under all the CPUs' ring locks. */
static struct watch_app *const *told;

static __always_inline u32 consult(const struct hilps_act *act, u32 verdict)
{
	for_each_app(app) {
		u32 own = (*app)->judge ? (*app)->judge(act) : 0;

		if (HILPS_VERDICT_ACTION(own) > HILPS_VERDICT_ACTION(verdict))
			verdict = verdict_sign(own, app);
	}
	return verdict;
}

/* Log an act as an alert, and return whether it may go ahead. */
static bool alert(const struct hilps_act *act, u32 verdict, const void *data, size_t size)
{
	bool denied = HILPS_VERDICT_ACTION(verdict) >= HILPS_ACTION_DENY;
	bool enforced = boot.mode == HILPS_MODE_ENFORCE;
	u32 action = !denied ? HILPS_ACTION_LOG : enforced ? HILPS_ACTION_DENY : HILPS_ACTION_AUDIT;

	ring_add_alert(act, HILPS_VERDICT(action, 0) | (verdict & GENMASK(23, 0)), data, size);
	return !denied || !enforced;
}

static bool kernel_may_report(const struct hilps_act *act)
{
	return act->kind == HILPS_KIND_SYSCALL ? act->number < HILPS_NR_SYSCALLS :
						 act->kind == HILPS_KIND_CONNECT;
}

/* The act goes straight into the ring's free slot, and stays if it is to be logged. */
u64 call_judge(u64 a0, u64 a1, u64 a2)
{
	struct ring *ring = this_cpu()->ring;
	struct hilps_entry *entry;
	bool allowed = true;
	u32 verdict = 0;

	lock(&ring->lock);
	entry = ring_slot(ring, ring->head);
	entry->act = *(const struct hilps_act *)this_cpu()->args;
	barrier();

	if (!refuse_if(HILPS_RULE_CALL, !kernel_may_report(&entry->act)) && protecting())
		verdict = consult(&entry->act, 0);
	if (HILPS_VERDICT_ACTION(verdict) == HILPS_ACTION_LOG)
		ring_push(ring, entry, verdict);
	else if (verdict)
		allowed = alert(&entry->act, verdict, NULL, 0);
	unlock(&ring->lock);
	return !allowed;
}

bool watch_raise(const struct hilps_act *act, u32 verdict, const void *data, size_t size)
{
	return !protecting() || alert(act, consult(act, verdict_sign(verdict, told)), data, size);
}

void watch_digest(u8 digest[HILPS_DIGEST_SIZE], const void *data, size_t size)
{
	*(struct tag *)digest = digest_extend((struct tag *)digest, data, size);
}

bool watch_booting(void)
{
	return phase == PHASE_BOOT;
}

static void publish_filter(void)
{
	struct hilps_filter all = { 0 };

	for_each_app(app) {
		for (size_t i = 0; i < ARRAY_SIZE(all.syscalls); i++)
			all.syscalls[i] |= (*app)->wants.syscalls[i];
		all.connect |= (*app)->wants.connect;
	}
	if (memcmp(window(boot.filter), &all, sizeof(all)))
		watch_write_sealed(boot.filter + boot.image_offset, &all, sizeof(all));
}

static enum hilps_answer deliver(struct hilps_message *message)
{
	for_each_app(app) {
		if ((*app)->tell && !memcmp((*app)->name, message->app, sizeof(message->app))) {
			told = app;
			return (*app)->tell(message);
		}
	}
	return HILPS_ANSWER_UNKNOWN;
}

u64 call_tell(u64 a0, u64 a1, u64 a2)
{
	struct hilps_message *shared = (void *)this_cpu()->args, message = *shared;
	enum hilps_answer answer;

	barrier();
	if (refuse_if(HILPS_RULE_CALL, message.size > sizeof(message.data)))
		return 0;

	lock_cpu_rings();
	answer = deliver(&message);
	publish_filter();
	unlock_cpu_rings();
	*shared = message;
	return answer;
}

void watch_refusal(const struct cpu *cpu)
{
	static const char *const names[] = { HILPS_RULES(RULE_NAME) };
	const char *name = names[HILPS_STATUS_RULE(cpu->status)];
	u32 action = cpu->status & HILPS_REFUSED ? HILPS_ACTION_DENY : HILPS_ACTION_AUDIT;
	struct hilps_act act = { .kind = HILPS_KIND_REFUSAL, .args = { cpu->address, cpu->value } };

	ring_add_alert(&act, HILPS_VERDICT(action, 0), name, strlen(name));
}

void watch_init(void)
{
	rings_init();
	publish_filter();
}
