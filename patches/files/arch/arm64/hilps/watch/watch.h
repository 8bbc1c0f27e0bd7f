/* SPDX-License-Identifier: GPL-2.0-only */
/* What the kernel's side of the watch service shares among its own files. */
#ifndef __HILPS_WATCH_INTERNAL_H
#define __HILPS_WATCH_INTERNAL_H

#include "../internal.h"

#include <linux/cred.h>
#include <linux/hilps_watch.h>
#include <linux/sched.h>

#include "../inner-domain/include/hilps/device.h"

/* history.c */
void hilps_log_begin(struct hilps_record *mark, u64 challenge);
int hilps_log_read(struct hilps_record *records, int max, u64 from);
bool hilps_log_check(const struct hilps_record *record);

/* message.c */
extern struct hilps_filter hilps_filter;
int hilps_tell(struct hilps_message *message);
int hilps_tell_and_follow(struct hilps_message *message);

static __always_inline void hilps_name_current(struct hilps_process *process)
{
	process->pid = current->tgid;
	process->uid = __kuid_val(current_uid());
	memcpy(process->comm, current->comm, sizeof(process->comm));
}

static __always_inline bool hilps_wants_syscall(unsigned int number)
{
	return READ_ONCE(hilps_filter.syscalls[number / 64]) & BIT_ULL(number % 64);
}

/* With interrupts off: start an act, fill in its arguments, and have it judged. */
static __always_inline u64 *hilps_begin_act(enum hilps_kind kind, enum hilps_way way, u16 number,
					    u32 detail)
{
	struct hilps_act *act = (struct hilps_act *)hilps_args();

	act->kind = kind;
	act->way = way;
	act->number = number;
	act->detail = detail;
	hilps_name_current(&act->by);
	return act->args;
}

static __always_inline bool hilps_act_is_denied(void)
{
	struct hilps_reply reply = hilps_call_from(_THIS_IP_, HILPS_CALL_JUDGE, 0, 0, 0);

	return reply.result | reply.status;
}

#define HILPS_ACT_ARGS_SIZE	sizeof_field(struct hilps_act, args)

#endif /* __HILPS_WATCH_INTERNAL_H */
