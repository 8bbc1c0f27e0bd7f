// SPDX-License-Identifier: GPL-2.0-only
/* The log, and the device key. */
#include <hilps/key.h>
#include <pthread.h>
#include <sodium/crypto_generichash_blake2b.h>

#include "policy.h"

#define KEY_PAGE	POOL(0)
#define LOG_ALL		RULE(LOG, SYSCALL, 0, HILPS_SYSCALL_OTHER)
#define RACING_ACTS	3000

static const struct hilps_handover handover = {
	.file = { .magic = HILPS_KEY_MAGIC, .version = HILPS_KEY_VERSION, .key = "the key" },
	.seed = "the seed",
};

static u64 boot_with(enum hilps_mode boot_mode, struct hilps_handover left)
{
	u64 state;

	kernel_start(boot_mode);
	ram_write(KEY_PAGE, &left, sizeof(left));
	state = must(CALL(TAKE_KEY, KEY_PAGE));
	EXPECT(!kernel_lock_down());
	return state;
}

/* As <hilps/watch.h> describes it. */
static bool has_device_tag(const struct hilps_record *record)
{
	u8 key[HILPS_KEY_SIZE], tag[HILPS_TAG_SIZE];

	crypto_generichash_blake2b(key, sizeof(key), (const u8 *)"hilps log 1", 11,
				   handover.file.key, HILPS_KEY_SIZE);
	crypto_generichash_blake2b(tag, sizeof(tag), record->previous,
				   hilps_record_size(record) - sizeof(tag), key, sizeof(key));
	return !memcmp(tag, record->tag, sizeof(tag));
}

static bool is_wiped(void)
{
	static const struct hilps_handover zero;
	const struct hilps_handover *page = ram_at(KEY_PAGE);

	return !memcmp(page->file.key, zero.file.key, HILPS_KEY_SIZE) &&
	       !memcmp(page->seed, zero.seed, HILPS_SEED_SIZE);
}

static void hand_over(const struct test *test)
{
	bool enforcing = test->mode == HILPS_MODE_ENFORCE;
	struct hilps_record start;

	EXPECT(boot_with(test->mode, handover) == (enforcing ? HILPS_KEY_TAKEN : HILPS_KEY_WIPED));
	EXPECT(is_wiped());
	start = read_log(false);
	EXPECT(start.entry.act.kind == HILPS_KIND_START && start.entry.act.detail == test->mode);
	EXPECT(has_device_tag(&start) == enforcing && must(record_call(&start)));
}

__REGISTER(key_is_kept_only_to_enforce, add_test_in_each_mode, .run = hand_over)

TEST(key_of_a_later_format_is_wiped, ENFORCE)
{
	struct hilps_handover later = handover;
	struct hilps_record start;

	later.file.version++;
	EXPECT(boot_with(test->mode, later) == HILPS_KEY_TOO_NEW && is_wiped());
	start = read_log(false);
	EXPECT(!has_device_tag(&start));
}

TEST(key_page_without_a_key_is_left_alone, ENFORCE)
{
	struct hilps_handover other = handover;

	other.file.magic[7]++;
	EXPECT(boot_with(test->mode, other) == HILPS_KEY_ABSENT);
	EXPECT(!memcmp(ram_at(KEY_PAGE), &other, sizeof(other)));
	EXPECT(status_of(CALL(TAKE_KEY, KEY_PAGE)) == (HILPS_REFUSED | HILPS_RULE_CALL));
}

TEST(log_is_numbered_chained_and_in_order, ENFORCE)
{
	struct hilps_record last = { 0 }, record;
	u64 sequence = 0, acts = 0;

	boot_with(test->mode, handover);
	EXPECT(!LOAD(RULE(DENY, SYSCALL, 3, 3), LOG_ALL));
	for (int i = 0; i < 12; i++) {
		struct call call = syscall_call(i, 0);

		call.cpu = i * 3 % NR_CPUS;
		must(call);
	}

	EXPECT(read_log(true).entry.act.args[2] == 14);
	do {
		record = read_log(false);
		EXPECT(record.sequence == sequence++ && has_device_tag(&record));
		EXPECT(!memcmp(record.previous, last.tag, sizeof(last.tag)));
		if (record.entry.act.kind == HILPS_KIND_SYSCALL)
			EXPECT(record.entry.cpu == acts * 3 % NR_CPUS &&
			       record.entry.act.number == acts++);
		last = record;
	} while (record.entry.act.kind != HILPS_KIND_MARK);

	EXPECT(acts == 12 && !record.entry.act.args[2]);
	EXPECT(read_log(false).sequence == record.sequence);
}

TEST(log_shows_any_edit, ENFORCE)
{
	struct hilps_record record;

	boot_with(test->mode, handover);
	EXPECT(status_of(SET(A_KERNEL_L3, page(INNER_START, KERNEL_RO))));
	record = last_record(HILPS_KIND_REFUSAL);
	EXPECT(!strcmp((char *)record.data, "hidden") && record.entry.act.args[0] == A_KERNEL_L3);
	EXPECT(must(record_call(&record)));

	for (size_t i = 0; i < hilps_record_size(&record); i++) {
		struct hilps_record edited = record;
		struct call call;

		((u8 *)&edited)[i] ^= 1;
		call = record_call(&edited);
		EXPECT(!checked_call(&call).result);
	}
}

TEST(log_counts_overflow_and_keeps_early_alerts, ENFORCE)
{
	struct hilps_record record;
	u64 kept = 0, lost[2] = { 0 }, denials = 0;

	kernel_boot(test->mode);
	EXPECT(!LOAD(RULE(DENY, SYSCALL, 3, 3), LOG_ALL));
	for (int i = 0; i < 100; i++)
		EXPECT(must(syscall_call(3, i)) && !must(syscall_call(4, i)));

	read_log(true);
	while ((record = read_log(false)).entry.act.kind != HILPS_KIND_MARK) {
		const struct hilps_act *act = &record.entry.act;

		if (act->kind == HILPS_KIND_LOST)
			lost[act->number] += act->args[0];
		if (act->kind == HILPS_KIND_SYSCALL && act->number == 3)
			EXPECT(act->args[1] == denials++);
		if (act->kind == HILPS_KIND_SYSCALL && act->number == 4)
			EXPECT(act->args[1] == 100 - (RING_SLOTS - 1) + kept++);
	}
	EXPECT(kept == RING_SLOTS - 1 && kept + lost[0] == 100);
	EXPECT(denials && denials + lost[1] == 100);
	EXPECT(record.entry.act.args[1] == lost[0] + lost[1]);
}

TEST(log_answers_no_challenge_while_it_holds_earlier_entries, ENFORCE)
{
	const struct hilps_act *mark;

	kernel_boot(test->mode);
	last_record(HILPS_KIND_START);
	EXPECT(!load(NULL, 0));
	must(CALL(READ_LOG, false, 7));
	mark = &((const struct hilps_record *)answer())->entry.act;
	EXPECT(mark->kind == HILPS_KIND_MARK && mark->args[0] != 7);

	must(CALL(READ_LOG, true, 7));
	EXPECT(mark->args[0] == 7 && mark->args[2] == 1);
	EXPECT(read_log(false).entry.act.kind == HILPS_KIND_POLICY);
	read_log(false);
	EXPECT(mark->kind == HILPS_KIND_MARK && mark->args[0] == 7 && !mark->args[2]);
}

TEST(log_pass_ends_under_a_flood, ENFORCE)
{
	int reads = 0;

	kernel_boot(test->mode);
	EXPECT(!LOAD(LOG_ALL));
	read_log(true);
	do {
		EXPECT(reads++ < 5);
		for (int i = 0; i < 2 * RING_SLOTS; i++)
			syscall_is_denied(1);
	} while (read_log(false).entry.act.kind != HILPS_KIND_MARK);
}

static u64 unchecked(int cpu, struct call call)
{
	memcpy(ram_at(ARG_PAGES + cpu * FRAME), call.page, sizeof(call.page));
	return machine_call(cpu, call.nr, call.args).result;
}

static void *make_acts(void *cpu)
{
	for (int i = 0; i < RACING_ACTS; i++)
		EXPECT(unchecked((long)cpu, syscall_call(3 + i % 2, i)) == !(i % 2));
	return NULL;
}

/* Returns how many acts the pass accounts for. */
static u64 count_pass(void)
{
	const struct hilps_act *act = &((const struct hilps_record *)answer())->entry.act;
	u64 count = 0;

	unchecked(0, CALL(READ_LOG, true));
	do {
		unchecked(0, CALL(READ_LOG, false));
		count += act->kind == HILPS_KIND_LOST ? act->args[0] : act->kind < HILPS_KIND_START;
	} while (act->kind != HILPS_KIND_MARK);
	return count;
}

TEST(race_of_acts_loads_and_reads, ENFORCE)
{
	const struct hilps_policy_rule rules[] = { RULE(DENY, SYSCALL, 3, 3), LOG_ALL };
	struct hilps_message add = { HILPS_MONITOR, HILPS_MONITOR_ADD, .size = sizeof(*rules) };
	struct hilps_message commit = { HILPS_MONITOR, HILPS_MONITOR_LOAD, .args = { 2 } };
	pthread_t threads[NR_CPUS];
	u64 count = 0, loads = 1;

	kernel_boot(test->mode);
	EXPECT(!load(rules, COUNT(rules)));
	machine.racing = true;
	for (long cpu = 1; cpu < NR_CPUS; cpu++)
		EXPECT(!pthread_create(&threads[cpu], NULL, make_acts, (void *)cpu));

	for (; loads < 100; loads++) {
		for (size_t i = 0; i < COUNT(rules); i++) {
			memcpy(add.data, &rules[i], sizeof(*rules));
			EXPECT(!unchecked(0, message_call(add)));
		}
		EXPECT(!unchecked(0, message_call(commit)));
		count += count_pass();
	}
	for (int cpu = 1; cpu < NR_CPUS; cpu++)
		pthread_join(threads[cpu], NULL);
	EXPECT(count + count_pass() == (NR_CPUS - 1) * RACING_ACTS + loads);
}

FORBIDDEN(forge_a_policy_record, CALL, ALWAYS)
{
	return act_call((struct hilps_act){ .kind = HILPS_KIND_POLICY });
}

FORBIDDEN(forge_a_mark, CALL, ALWAYS)
{
	return act_call((struct hilps_act){ .kind = HILPS_KIND_MARK });
}

FORBIDDEN(syscall_beyond_the_table, CALL, ALWAYS)
{
	return syscall_call(HILPS_NR_SYSCALLS, 0);
}

FORBIDDEN(message_too_long, CALL, ALWAYS)
{
	return message_call((struct hilps_message){ HILPS_GUARD, .size = HILPS_DATA_SIZE + 1 });
}

FORBIDDEN(record_too_long, CALL, ALWAYS)
{
	return record_call(&(struct hilps_record){ .entry.size = HILPS_DATA_SIZE + 1 });
}
