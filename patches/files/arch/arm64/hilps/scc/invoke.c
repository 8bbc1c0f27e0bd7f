// SPDX-License-Identifier: GPL-2.0-only
/*
 * Run a sealed module in its caller's task. An error before it starts leaves it as it was.
 * Any later one ends it, since the inner domain lets nobody abandon an invocation half way.
 */
#include "scc.h"

#include <linux/nospec.h>
#include <linux/sched/cputime.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include <asm/fpsimd.h>

#include "../protect/enter.h"

#define HEAD_SIZE	offsetof(struct hilps_scc_invocation, params)

/* What goes into the argument page, and comes out. */
struct words {
	u64 at[HILPS_SCC_RETURN_WORDS];
};

static u64 enter(struct hilps_scc *scc, enum hilps_scc_op op, u64 a, u64 b, struct words *words)
{
	struct words *args;
	u64 outcome;

	local_irq_disable();
	fpsimd_save_and_flush_cpu_state();
	args = (struct words *)hilps_args();
	*args = *words;
	outcome = hilps_enter(HILPS_CALL_SCC, scc->handle | op, a, b);
	*words = *args;
	hilps_leave();
	return outcome;
}

/*
 * Returns an enum hilps_scc_status, or an error. A short invocation reads no clock and
 * sets no timer, so its time counts only from its first stop, which is a tick at the latest.
 */
static int run(struct hilps_scc *scc, enum hilps_scc_op op, u64 a, u64 b, struct words *words)
{
	u64 last = op == HILPS_SCC_INVOKE ? 0 : task_sched_runtime(current);

	for (;; op = HILPS_SCC_RESUME) {
		u64 outcome = enter(scc, op, a, b, words), now;
		int error = 0;

		if (outcome == HILPS_DONE)
			return HILPS_SCC_RETURNED;
		now = task_sched_runtime(current);
		scc->spent = op == HILPS_SCC_INVOKE ? 0 : scc->spent + now - last;
		last = now;
		if (scc->spent > scc->timeout)
			return -ETIMEDOUT;
		if (outcome == HILPS_SYSCALL)
			return HILPS_SCC_CALLS_HANDLER;

		if (HILPS_OUTCOME(outcome) == HILPS_NEEDS_PAGE)
			error = hilps_scc_load(scc, HILPS_VALUE(outcome));
		else if (outcome != HILPS_AGAIN)
			error = -ENOTRECOVERABLE;
		if (error)
			return error;
		if (signal_pending(current))
			return HILPS_SCC_INTERRUPTED;
		cond_resched();
	}
}

static int tell_handler(struct hilps_scc *scc, const struct words *words, u64 message,
			struct hilps_scc_invocation __user *user)
{
	u64 request = words->at[0], size = words->at[1];

	if (size > HILPS_SCC_MAX_MESSAGE)
		return -ENOTRECOVERABLE;
	return hilps_scc_copy(scc, HILPS_SCC_MESSAGE, message, size, HILPS_SCC_OUT) ?:
	       put_user(request, &user->result) ?: put_user(size, &user->message_size);
}

/* The parameters are shared already. */
static long carry_on(struct hilps_scc *scc, enum hilps_scc_op op,
		     const struct hilps_scc_invocation *head, struct words *words,
		     struct hilps_scc_invocation __user *user)
{
	int status = run(scc, op, op == HILPS_SCC_INVOKE ? head->entry : head->result,
			 head->message_size, words);

	if (status == HILPS_SCC_CALLS_HANDLER)
		status = tell_handler(scc, words, head->message, user) ?: status;
	if (status < 0)
		hilps_scc_end(scc);
	if (scc->count)
		hilps_scc_unshare(scc);

	scc->calls_handler = status == HILPS_SCC_CALLS_HANDLER;
	if (status > 0)
		scc->caller = get_pid(task_pid(current));
	if (status != HILPS_SCC_RETURNED)
		return status;
	return hilps_scc_copy_out(scc, &words->at[1], user->params) ?:
	       put_user(words->at[0], &user->result);
}

static int take_params(struct hilps_scc *scc, const struct hilps_scc_invocation *head,
		       const struct hilps_scc_param __user *params)
{
	const struct hilps_manifest *manifest = &scc->header.manifest;
	u32 entry = array_index_nospec(head->entry, HILPS_SCC_MAX_ENTRIES);

	if (head->entry >= manifest->nr_entries)
		return -ENOSYS;
	if (head->count > HILPS_SCC_MAX_PARAMS)
		return -EINVAL;

	scc->count = head->count;
	if (scc->count && copy_from_user(scc->params, params, scc->count * sizeof(*params)))
		return -EFAULT;
	return hilps_scc_check_params(scc, &manifest->entries[entry]);
}

/* Processes can share a module, and one may die half way through an invocation. */
static bool is_abandoned(const struct hilps_scc *scc)
{
	struct task_struct *caller;

	guard(rcu)();
	caller = pid_task(scc->caller, PIDTYPE_PID);
	return !caller || (READ_ONCE(caller->flags) & PF_EXITING);
}

long hilps_scc_invoke(struct hilps_scc *scc, struct hilps_scc_invocation __user *user)
{
	struct hilps_scc_invocation head;
	struct words sizes = {};
	int error;

	if (scc->caller && is_abandoned(scc))
		hilps_scc_end(scc);
	if (!scc->handle)
		return -ESHUTDOWN;
	if (scc->caller)
		return -EBUSY;
	if (copy_from_user(&head, user, HEAD_SIZE))
		return -EFAULT;

	error = take_params(scc, &head, user->params);
	if (!error && scc->count)
		error = hilps_scc_copy_in(scc) ?: hilps_scc_share(scc);
	if (error) {
		hilps_scc_unshare(scc);
		return error;
	}
	for (unsigned int i = 0; i < scc->count; i++)
		sizes.at[i] = scc->params[i].size;
	return carry_on(scc, HILPS_SCC_INVOKE, &head, &sizes, user);
}

static int take_answer(struct hilps_scc *scc, const struct hilps_scc_invocation *head)
{
	if (!scc->calls_handler)
		return 0;
	if (head->message_size > HILPS_SCC_MAX_MESSAGE)
		return -EMSGSIZE;
	return hilps_scc_copy(scc, HILPS_SCC_MESSAGE, head->message, head->message_size,
			      HILPS_SCC_IN);
}

long hilps_scc_resume(struct hilps_scc *scc, struct hilps_scc_invocation __user *user)
{
	struct hilps_scc_invocation head;
	int error;

	if (!scc->handle)
		return -ESHUTDOWN;
	if (scc->caller != task_pid(current))
		return -EBUSY;
	put_pid(scc->caller);
	scc->caller = NULL;

	error = copy_from_user(&head, user, HEAD_SIZE) ? -EFAULT :
		take_answer(scc, &head) ?: hilps_scc_share(scc);
	if (error) {
		hilps_scc_end(scc);
		hilps_scc_unshare(scc);
		return error;
	}
	return carry_on(scc, HILPS_SCC_RESUME, &head, &(struct words){}, user);
}
