// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guarded regions. They lie in the kernel's sealed data, so this is the only way
 * to write one. It checks the new value, and lets every application judge it.
 */
#include <hilps/apps.h>

#include "../app.h"

struct guard {
	char name[HILPS_GUARD_NAME_SIZE];
	u64 address;
	u32 size;
	enum hilps_guard_type type;
};

static struct guard guards[HILPS_MAX_GUARDS];
static unsigned int nr_guards;

static const struct guard *find(u64 address)
{
	for (const struct guard *guard = guards; guard < guards + nr_guards; guard++)
		if (guard->address == address)
			return guard;
	return NULL;
}

static bool is_taken(const void *name)
{
	for (const struct guard *guard = guards; guard < guards + nr_guards; guard++)
		if (!memcmp(guard->name, name, sizeof(guard->name)))
			return true;
	return false;
}

static enum hilps_answer declare(const struct hilps_message *message)
{
	u64 type = message->args[4], address = message->args[5];
	struct guard *guard = &guards[nr_guards];

	if (!watch_booting())
		return HILPS_ANSWER_DENIED;
	if (is_taken(message->args) || !message->size || !watch_is_sealed(address, message->size) ||
	    type > HILPS_GUARD_RISING ||
	    (type == HILPS_GUARD_RISING && message->size != sizeof(u32)))
		return HILPS_ANSWER_INVALID;
	if (nr_guards == HILPS_MAX_GUARDS)
		return HILPS_ANSWER_FULL;

	*guard = (struct guard){ .address = address, .size = message->size, .type = type };
	memcpy(guard->name, message->args, sizeof(guard->name));
	nr_guards++;
	return HILPS_ANSWER_DONE;
}

static bool type_allows(const struct guard *guard, const void *value)
{
	u32 old, new;

	if (guard->type != HILPS_GUARD_RISING)
		return guard->type != HILPS_GUARD_FIXED;
	memcpy(&new, value, sizeof(new));
	return watch_read(&old, guard->address, sizeof(old)) && new >= old;
}

static enum hilps_answer write(struct hilps_message *message)
{
	const struct guard *guard = find(message->args[5]);
	struct hilps_act act = { .kind = HILPS_KIND_WRITE, .by = message->by };
	size_t used = message->size;
	enum hilps_action action;

	if (!guard)
		return HILPS_ANSWER_UNKNOWN;
	if (used != guard->size || (guard->type == HILPS_GUARD_STRING && message->data[used - 1]))
		return HILPS_ANSWER_INVALID;

	/* Nothing may hide behind the end of a string, where the log would not show it. */
	if (guard->type == HILPS_GUARD_STRING) {
		used = strlen((const char *)message->data);
		memset(message->data + used, 0, guard->size - used);
	}

	act.detail = guard->type;
	memcpy(act.args, guard->name, sizeof(guard->name));
	action = type_allows(guard, message->data) ? HILPS_ACTION_LOG : HILPS_ACTION_DENY;
	if (!watch_raise(&act, HILPS_VERDICT(action, 0), message->data, used) ||
	    !watch_write_sealed(guard->address, message->data, guard->size))
		return HILPS_ANSWER_DENIED;
	return HILPS_ANSWER_DONE;
}

static enum hilps_answer get(struct hilps_message *message)
{
	const struct guard *guard;

	if (message->args[0] >= nr_guards)
		return HILPS_ANSWER_UNKNOWN;
	guard = &guards[message->args[0]];
	memcpy(message->args, guard->name, sizeof(guard->name));
	message->args[4] = guard->type;
	return HILPS_ANSWER_DONE;
}

static enum hilps_answer tell(struct hilps_message *message)
{
	switch (message->op) {
	case HILPS_GUARD_GET:
		return get(message);
	case HILPS_GUARD_DECLARE:
		return declare(message);
	case HILPS_GUARD_WRITE:
		return write(message);
	default:
		return HILPS_ANSWER_UNKNOWN;
	}
}

static struct watch_app guard_app = { .name = HILPS_GUARD, .tell = tell };
WATCH_APP(guard_app);
