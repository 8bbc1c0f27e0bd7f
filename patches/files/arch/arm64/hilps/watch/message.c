// SPDX-License-Identifier: GPL-2.0-only
/* Talk to the applications, and keep the hooks on for as long as any wants an act. */
#include "watch.h"

#include <linux/mutex.h>

DEFINE_STATIC_KEY_FALSE(hilps_watching);

/* Only the inner domain writes it. */
struct hilps_filter hilps_filter __ro_after_init;

int hilps_tell(struct hilps_message *message)
{
	static const int errors[] = {
		[HILPS_ANSWER_UNKNOWN]	= -ENOENT,
		[HILPS_ANSWER_INVALID]	= -EINVAL,
		[HILPS_ANSWER_DENIED]	= -EPERM,
		[HILPS_ANSWER_FULL]	= -ENOSPC,
	};
	struct hilps_reply reply;

	if (message->size > sizeof(message->data))
		return -EINVAL;
	hilps_name_current(&message->by);

	guard(irqsave)();
	memcpy(hilps_args(), message, sizeof(*message));
	reply = hilps_call(HILPS_CALL_TELL, 0, 0, 0);
	memcpy(message, hilps_args(), sizeof(*message));
	return reply.status || reply.result >= ARRAY_SIZE(errors) ? -EIO : errors[reply.result];
}

/* At boot too, since an application may want acts from the start. */
static int follow_filter(void)
{
	static DEFINE_MUTEX(lock);

	guard(mutex)(&lock);
	if (memchr_inv(&hilps_filter, 0, sizeof(hilps_filter)))
		static_branch_enable(&hilps_watching);
	else
		static_branch_disable(&hilps_watching);
	return 0;
}
early_initcall(follow_filter);

/* For a message that may change what an application wants. Sleeps. */
int hilps_tell_and_follow(struct hilps_message *message)
{
	int error = hilps_tell(message);

	follow_filter();
	return error;
}
