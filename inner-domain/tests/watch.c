// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "watch.h"

static struct call with_page(struct call call, const void *contents, size_t size)
{
	memcpy(call.page, contents, size);
	return call;
}

struct call act_call(struct hilps_act act)
{
	act.by.pid = A_PID;
	return with_page(CALL(JUDGE), &act, sizeof(act));
}

struct call message_call(struct hilps_message message)
{
	message.by.pid = A_PID;
	return with_page(CALL(TELL), &message, sizeof(message));
}

struct call record_call(const struct hilps_record *record)
{
	return with_page(CALL(CHECK_LOG), record, sizeof(*record));
}

struct call declare_call(const char *name, u64 pa, u32 size, enum hilps_guard_type type)
{
	struct hilps_message message = { HILPS_GUARD, HILPS_GUARD_DECLARE, .size = size };

	memcpy(message.args, name, strlen(name));
	message.args[4] = type;
	message.args[5] = pa + IMAGE_OFFSET;
	return message_call(message);
}

struct call write_call(u64 pa, const void *value, u32 size)
{
	struct hilps_message message = { HILPS_GUARD, HILPS_GUARD_WRITE, .size = size };

	message.args[5] = pa + IMAGE_OFFSET;
	memcpy(message.data, value, size);
	return message_call(message);
}

const void *answer(void)
{
	return ram_at(ARG_PAGES);
}

static u8 next_byte(struct source *s)
{
	return s->left ? (s->left--, *s->bytes++) : 0;
}

static struct call decode_message(struct source *s)
{
	struct hilps_message message = { HILPS_MONITOR, .op = next_byte(s) % 7 };
	struct hilps_policy_rule rule = { 0 };
	u8 value[GUARDED_SIZE] = { next_byte(s) };

	if (next_byte(s) % 3 == 0)
		return write_call(GUARDED, value, sizeof(value));
	/* A lock would end the episode's loads. */
	if (message.op == HILPS_MONITOR_LOCK && next_byte(s) % 8)
		message.op = HILPS_MONITOR_ADD;

	rule.action = next_byte(s) % 3;
	rule.subject = next_byte(s) % 4;
	rule.high = 2 * next_byte(s);
	message.size = sizeof(rule);
	message.args[0] = next_byte(s) % 3;
	memcpy(message.data, &rule, sizeof(rule));
	return message_call(message);
}

/* A plausible call, with a few bytes of its first 128 then spoilt. */
void decode_watch(struct source *s, struct call *call)
{
	struct hilps_act act = { .kind = next_byte(s) % 2, .way = next_byte(s) % 4 };
	struct call made = { .nr = call->nr, .args = { next_byte(s) % 4 == 0 } };

	act.number = next_byte(s) % 64;
	if (call->nr == HILPS_CALL_JUDGE)
		made = act_call(act);
	else if (call->nr == HILPS_CALL_TELL)
		made = decode_message(s);

	for (int i = next_byte(s) % 4; i > 0; i--) {
		u8 *byte = (u8 *)made.page + next_byte(s) % 128;

		*byte = next_byte(s);
	}
	made.cpu = call->cpu;
	*call = made;
}

bool watch_call_is_legal(const struct call *call)
{
	const struct hilps_message *message = (const void *)call->page;
	const struct hilps_record *record = (const void *)call->page;
	const struct hilps_act *act = (const void *)call->page;

	switch (call->nr) {
	case HILPS_CALL_JUDGE:
		return act->kind == HILPS_KIND_CONNECT ||
		       (act->kind == HILPS_KIND_SYSCALL && act->number < HILPS_NR_SYSCALLS);
	case HILPS_CALL_TELL:
		return message->size <= HILPS_DATA_SIZE;
	case HILPS_CALL_CHECK_LOG:
		return record->entry.size <= HILPS_DATA_SIZE;
	default:
		return true;
	}
}
