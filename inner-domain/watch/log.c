// SPDX-License-Identifier: GPL-2.0-only
/*
 * The log. An entry is safe while it is in a ring, so it gets its number and its
 * tag only on the way out, and an act pays for no cryptography.
 */
#include "../core/calls.h"
#include "../core/rule.h"
#include "../crypto/keys.h"
#include "apps.h"
#include "ring.h"

#define NSEC_PER_SEC	1000000000

/* It covers the rest. */
static struct lock log_lock;
static struct key key;
static bool keyed;
/* The boot, the number and the previous tag of the next record. */
static struct hilps_record next;
static u64 all_lost;

/*
 * This pass: when it began, on what challenge, and how many rings have owned up to
 * their losses. A mark speaks only of what came before that challenge.
 */
static u64 pass_time, pass_challenge;
static unsigned int pass_rings;

static void lock_log(void)
{
	lock(&log_lock);
	if (!keyed) {
		key = key_derive(HILPS_LOG_PURPOSE);
		seed_derive(next.boot, sizeof(next.boot), "hilps boot");
		keyed = true;
	}
}

static void describe_domain(struct hilps_act *act, enum hilps_kind kind)
{
	*act = (struct hilps_act){ .kind = kind, .number = key_state, .detail = boot.mode };
}

static void make_mark(struct hilps_entry *entry)
{
	u64 lost = all_lost, waiting = !next.sequence;

	for (unsigned int i = 0; i <= boot.nr_cpus; i++) {
		struct ring *ring = ring_at(i);

		if (ring_peek(ring))
			waiting += ring->limit - ring->tail;
		waiting += ring->lost && i >= pass_rings;
		lost += ring->lost;
	}
	describe_domain(&entry->act, HILPS_KIND_MARK);
	entry->act.args[0] = pass_challenge;
	entry->act.args[1] = lost;
	entry->act.args[2] = waiting;
	entry->time = pass_time;
}

static void begin_pass(u64 challenge)
{
	for (unsigned int i = 0; i <= boot.nr_cpus; i++)
		ring_at(i)->limit = ring_at(i)->head;
	pass_time = hw_counter();
	pass_challenge = challenge;
	pass_rings = 0;
}

static bool take_oldest(struct hilps_record *record)
{
	const struct hilps_entry *oldest = NULL;
	struct ring *owner = NULL;

	for (unsigned int i = 0; i <= boot.nr_cpus; i++) {
		const struct hilps_entry *entry = ring_peek(ring_at(i));

		if (entry && (!oldest || entry->time < oldest->time)) {
			oldest = entry;
			owner = ring_at(i);
		}
	}
	if (!oldest)
		return false;

	record->entry = *oldest;
	memcpy(record->data, oldest + 1, oldest->size);
	owner->tail++;
	return true;
}

/* Once for each ring in a pass, which must end although busy CPUs go on losing entries. */
static bool take_loss(struct hilps_entry *entry)
{
	while (pass_rings <= boot.nr_cpus) {
		struct ring *ring = ring_at(pass_rings++);

		if (!ring->lost)
			continue;
		entry->act.kind = HILPS_KIND_LOST;
		entry->act.number = ring == alerts;
		entry->act.args[0] = ring->lost;
		entry->cpu = ring->cpu;
		entry->time = pass_time;
		all_lost += ring->lost;
		ring->lost = 0;
		return true;
	}
	return false;
}

static void take(struct hilps_record *record, bool begin, u64 challenge)
{
	lock_cpu_rings();
	lock(&alerts->lock);
	if (begin)
		begin_pass(challenge);

	if (!begin && !record->sequence)
		describe_domain(&record->entry.act, HILPS_KIND_START);
	else if (begin || !(take_oldest(record) || take_loss(&record->entry)))
		make_mark(&record->entry);
	unlock(&alerts->lock);
	unlock_cpu_rings();
}

static void seal_record(struct hilps_record *record)
{
	const struct watch_app *app = verdict_app(record->entry.verdict);
	u64 ticks = record->entry.time, hz = boot.counter_hz;
	struct tag tag;

	if (app)
		memcpy(record->app, app->name, sizeof(record->app));
	record->entry.verdict &= ~VERDICT_APP;
	record->entry.time = ticks / hz * NSEC_PER_SEC + ticks % hz * NSEC_PER_SEC / hz;

	tag = tag_make(&key, (u8 *)record + sizeof(tag), hilps_record_size(record) - sizeof(tag));
	memcpy(record->tag, &tag, sizeof(tag));
}

u64 call_read_log(u64 begin, u64 challenge, u64 a2)
{
	struct hilps_record record;

	lock_log();
	record = next;
	take(&record, begin, challenge);
	seal_record(&record);
	if (record.entry.act.kind != HILPS_KIND_MARK) {
		memcpy(next.previous, record.tag, sizeof(next.previous));
		next.sequence++;
	}
	unlock(&log_lock);

	*(struct hilps_record *)this_cpu()->args = record;
	return 0;
}

u64 call_check_log(u64 a0, u64 a1, u64 a2)
{
	struct hilps_record record = *(const struct hilps_record *)this_cpu()->args;
	bool right;

	barrier();
	if (refuse_if(HILPS_RULE_CALL, record.entry.size > sizeof(record.data)))
		return 0;

	lock_log();
	right = tag_is_right(record.tag, &key, (u8 *)&record + sizeof(record.tag),
			     hilps_record_size(&record) - sizeof(record.tag));
	unlock(&log_lock);
	return right;
}
