// SPDX-License-Identifier: GPL-2.0-only
/* Requests to the kernel's device. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ctl.h"

#define PATH	"/dev/" HILPS_DEVICE

bool device_is_there(void)
{
	return !access(PATH, R_OK | W_OK);
}

int device(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open(PATH, O_RDWR | O_CLOEXEC);
	if (fd >= 0)
		return fd;
	if (errno == ENOENT)
		die("%s is missing: this kernel lacks CONFIG_HILPS_WATCH, or /dev is not mounted",
		    PATH);
	die(PATH ": %s%s", strerror(errno), errno == EACCES ? "; only root can use it" : "");
}

/* Returns the size of the reply, or minus the error. */
static ssize_t exchange(const struct hilps_request *request, void *reply, size_t size)
{
	ssize_t result = write(device(), request, sizeof(*request));

	if (result >= 0 && size)
		result = read(device(), reply, size);
	return result < 0 ? -errno : result;
}

/* Returns 0 or the error. */
int tell(const char *app, u32 op, struct hilps_message *message)
{
	struct hilps_request request = { .op = HILPS_REQUEST_TELL, .message = *message };
	ssize_t result;

	memcpy(request.message.app, app, strnlen(app, sizeof(message->app)));
	request.message.op = op;
	result = exchange(&request, message, sizeof(*message));
	return result < 0 ? -result : 0;
}

bool get_guard(unsigned int index, char name[HILPS_GUARD_NAME_SIZE + 1])
{
	struct hilps_message message = { .args = { index } };

	if (tell(HILPS_GUARD, HILPS_GUARD_GET, &message))
		return false;
	memcpy(name, message.args, HILPS_GUARD_NAME_SIZE);
	name[HILPS_GUARD_NAME_SIZE] = '\0';
	return true;
}

/* Returns how many records came: at least one, and none with too much data. */
static size_t fetch(struct hilps_request request, struct hilps_record *records, size_t max)
{
	ssize_t size = exchange(&request, records, max * sizeof(*records));

	if (size < (ssize_t)sizeof(*records))
		die("cannot read the log: %s", strerror(size < 0 ? -size : EIO));
	for (size_t i = 0; i < size / sizeof(*records); i++)
		if (records[i].entry.size > sizeof(records->data))
			die("the kernel gave a record that the inner domain cannot have made");
	return size / sizeof(*records);
}

struct hilps_record begin_pass(u64 challenge)
{
	struct hilps_record mark;

	fetch((struct hilps_request){ HILPS_REQUEST_BEGIN, .challenge = challenge }, &mark, 1);
	return mark;
}

static struct hilps_record read_to_mark(u64 *from, visitor *visit, void *context)
{
	struct hilps_record records[HILPS_DEVICE_BATCH];

	for (;;) {
		size_t count = fetch((struct hilps_request){ HILPS_REQUEST_READ, .from = *from },
				     records, ARRAY_SIZE(records));

		for (const struct hilps_record *r = records; r < records + count; r++) {
			if (r->entry.act.kind == HILPS_KIND_MARK)
				return *r;
			visit(r, context);
			*from = r->sequence + 1;
		}
	}
}

/* Visit each record from *@from up to now, advance that, and return the closing mark. */
struct hilps_record read_pass(u64 *from, u64 challenge, visitor *visit, void *context)
{
	struct hilps_record mark;

	/* Another reader may begin a pass of its own meanwhile. */
	do {
		begin_pass(challenge);
		mark = read_to_mark(from, visit, context);
	} while (challenge && mark.entry.act.args[0] != challenge);
	return mark;
}

bool device_accepts(const struct hilps_record *record)
{
	struct hilps_request request = { .op = HILPS_REQUEST_CHECK, .record = *record };
	ssize_t result = exchange(&request, NULL, 0);

	if (result < 0 && result != -EBADMSG)
		die("cannot check a record: %s", strerror(-result));
	return result >= 0;
}
