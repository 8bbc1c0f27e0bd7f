// SPDX-License-Identifier: GPL-2.0-only
/* Tie a thread of the inner domain to a task, and make the calls that it must prepare. */
#include "protect.h"

#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include <asm/unistd.h>

/* Takes over a reference to @space. */
struct hilps_thread *hilps_thread_new(u64 handle, struct hilps_space *space)
{
	struct hilps_thread *thread = kzalloc(sizeof(*thread), GFP_KERNEL_ACCOUNT | __GFP_NOFAIL);

	thread->handle = handle;
	thread->space = space;
	return thread;
}

void hilps_thread_end(struct hilps_thread **holder)
{
	struct hilps_thread *thread = *holder;

	if (!thread)
		return;
	*holder = NULL;
	protect_call(HILPS_END_THREAD, thread->handle, 0, 0);
	hilps_space_put(thread->space);
	kfree(thread);
}

int __hilps_copy_thread(struct task_struct *task)
{
	struct hilps_thread *parent = current->thread.hilps;
	bool fork = task->mm != current->mm;
	int error;

	task->thread.hilps = NULL;
	if (!parent || !task->mm)
		return 0;
	/* A tracer has changed the call. */
	if (!parent->child || fork != (parent->child->space != parent->space))
		return -EPERM;

	error = fork ? hilps_space_attach(parent->child->space, task->mm) : 0;
	if (!error) {
		swap(task->thread.hilps, parent->child);
		set_tsk_thread_flag(task, TIF_NOTIFY_RESUME);
	}
	return error;
}

/* For a clone that has failed, the inner domain wants to see that the child has never run. */
void exit_thread(struct task_struct *task)
{
	if (!task->thread.hilps)
		return;
	if (task == current)
		hilps_thread_end(&task->thread.hilps);
	else
		swap(task->thread.hilps, current->thread.hilps->child);
}

static void adopt_child(struct hilps_thread *parent, u64 thread, u64 handle)
{
	struct hilps_space *space = parent->space;

	if (handle == space->handle)
		kref_get(&space->kref);
	else
		space = hilps_space_new(handle, space->image);
	parent->child = hilps_thread_new(thread, space);
}

static u64 prepare(struct hilps_thread *thread)
{
	u64 outcome, child, space;

	do {
		scoped_guard(irqsave) {
			u64 *args = hilps_args();

			args[0] = 0;
			outcome = protect_call(HILPS_PREPARE, thread->handle, 0, 0);
			child = args[0];
			space = args[1];
		}
		if (child && !thread->child)
			adopt_child(thread, child, space);
	} while (hilps_must_repeat(outcome));
	return outcome;
}

static u64 finish(struct hilps_thread *thread, long result)
{
	u64 outcome;

	do {
		outcome = protect_call(HILPS_FINISH, thread->handle,
				       hilps_must_restart(result) ? HILPS_RESTART : result, 0);
	} while (hilps_must_repeat(outcome));
	return outcome;
}

static void call_prepared(struct hilps_thread *thread, struct pt_regs *regs, unsigned int number)
{
	u64 outcome = prepare(thread);

	if (outcome == HILPS_DONE) {
		hilps_syscall(regs, number);
		outcome = finish(thread, regs->regs[0]);
	}
	/* Out of memory, half way. */
	if (outcome != HILPS_DONE && outcome != HILPS_SKIP) {
		hilps_space_wipe(thread->space);
		force_sig(SIGKILL);
	}
	hilps_thread_end(&thread->child);
}

void hilps_prepared_syscall(struct hilps_thread *thread, struct pt_regs *regs, unsigned int number)
{
	struct hilps_space *space = thread->space;

	thread->result = 0;
	if (number == __NR_clone && (regs->regs[0] & CLONE_VM))
		return call_prepared(thread, regs, number);

	guard(rwsem_write)(&space->mappings);
	WRITE_ONCE(space->owner, current);
	space->forking = number == __NR_clone;
	call_prepared(thread, regs, number);
	WRITE_ONCE(space->owner, NULL);
}
