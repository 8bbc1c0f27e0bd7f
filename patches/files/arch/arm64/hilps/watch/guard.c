// SPDX-License-Identifier: GPL-2.0-only
/* Guarded variables: declare them at boot, and ask the inner domain to write them. */
#include "watch.h"

#include <linux/export.h>
#include <linux/string_helpers.h>

#include <asm/sections.h>

int __init hilps_declare_guard(const char *name, void *variable, size_t size,
			       enum hilps_guard_type type)
{
	struct hilps_message message = {
		.app = HILPS_GUARD, .op = HILPS_GUARD_DECLARE, .size = size,
		.args = { [4] = type, [5] = (u64)variable },
	};

	/* Policies are blind to case. */
	string_lower((char *)message.args, name);
	if (hilps_tell(&message))
		panic("hilps: cannot guard %s: not __hilps_guarded, a second of its name, or too many",
		      name);
	return 0;
}

/* Any other variable in there could not be written at all. */
bool hilps_is_guarded(const void *variable)
{
	return memory_contains(__start_ro_after_init, __end_ro_after_init, (void *)variable, 1);
}

int hilps_write_guarded(void *variable, const void *value, size_t size)
{
	struct hilps_message message = {
		.app = HILPS_GUARD, .op = HILPS_GUARD_WRITE, .size = size,
		.args = { [5] = (u64)variable },
	};
	int error;

	if (size > sizeof(message.data))
		return -EINVAL;
	memcpy(message.data, value, size);
	error = hilps_tell(&message);
	return error == -ENOENT ? -EINVAL : error;
}
EXPORT_SYMBOL_GPL(hilps_write_guarded);

/* Let the handler parse, and write, into a copy. */
int hilps_write_sysctl(proc_handler *handler, const struct ctl_table *table, void *buffer,
		       size_t *length, loff_t *position)
{
	u8 value[HILPS_DATA_SIZE] __aligned(sizeof(long));
	struct ctl_table copy = *table;
	int error;

	if (table->maxlen > sizeof(value))
		return -EINVAL;
	copy.data = memcpy(value, table->data, table->maxlen);
	error = handler(&copy, true, buffer, length, position);
	return error ?: hilps_write_guarded(table->data, value, table->maxlen);
}

ssize_t hilps_write_line(char *variable, size_t size, const char *line, size_t count)
{
	char value[HILPS_DATA_SIZE] = "";

	if (count >= min(size, sizeof(value)))
		return -EINVAL;
	memcpy(value, line, count - (count && line[count - 1] == '\n'));
	return hilps_write_guarded(variable, value, size) ?: count;
}
