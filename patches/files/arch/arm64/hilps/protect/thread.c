// SPDX-License-Identifier: GPL-2.0-only
/* Tie a thread of the inner domain to a task, and make the calls that it must prepare. */
#include "protect.h"

#include <linux/mm.h>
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

/* The inner domain has shared every private page, so Linux must have too. */
static bool has_copied_all(struct mm_struct *mm)
{
	struct vm_area_struct *vma;
	bool all = true;

	mmap_read_lock(mm);
	hilps_for_each_vma(vma, mm, 0, TASK_SIZE_64)
		all &= !is_cow_mapping(vma->vm_flags) ||
		       !(vma->vm_flags & (VM_DONTCOPY | VM_WIPEONFORK));
	mmap_read_unlock(mm);
	return all;
}

static bool is_fork(const struct hilps_thread *parent)
{
	return parent->child->space != parent->space;
}

static int finish_fork(struct task_struct *task, struct hilps_thread *parent)
{
	task->blocked = parent->mask;
	return has_copied_all(current->mm) ? hilps_space_attach(parent->child->space, task->mm) :
					     -EPERM;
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
	if (!parent->child || fork != is_fork(parent))
		return -EPERM;

	error = fork ? finish_fork(task, parent) : 0;
	if (!error) {
		swap(task->thread.hilps, parent->child);
		set_tsk_thread_flag(task, TIF_NOTIFY_RESUME);
	}
	return error;
}

static void unlock_mappings(struct hilps_space *space)
{
	WRITE_ONCE(space->owner, NULL);
	WRITE_ONCE(space->replacing, round_up(space->replacing, 2));
	up_write(&space->mappings);
}

void exit_thread(struct task_struct *task)
{
	struct hilps_thread *thread = task->thread.hilps;

	if (!thread)
		return;
	/* A clone has failed. The inner domain wants to see that the child has never run. */
	if (task != current) {
		swap(task->thread.hilps, current->thread.hilps->child);
		return;
	}

	/* seccomp, or a tracer, can end a task in the middle of a prepared call. */
	if (READ_ONCE(thread->space->owner) == task) {
		hilps_space_wipe(thread->space);
		unlock_mappings(thread->space);
	}
	hilps_thread_end(&thread->child);
	hilps_thread_end(&task->thread.hilps);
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
	int error = hilps_foresee_error(regs, number);
	u64 outcome = error ? finish(thread, error) : prepare(thread);

	if (!error && outcome == HILPS_DONE) {
		thread->prepared = true;
		hilps_syscall(regs, number);
		thread->prepared = false;
		outcome = finish(thread, regs->regs[0]);
	}
	/* Out of memory, half way. */
	if (outcome != HILPS_DONE && outcome != HILPS_SKIP) {
		hilps_space_wipe(thread->space);
		force_sig(SIGKILL);
	}
	hilps_thread_end(&thread->child);
}

/* Linux starts a fork again if a signal is pending, and preparing one may take long. */
static void call_fork(struct hilps_thread *thread, struct pt_regs *regs)
{
	sigset_t all;

	siginitsetinv(&all, sigmask(SIGKILL) | sigmask(SIGSTOP));
	sigprocmask(SIG_BLOCK, &all, &thread->mask);
	thread->space->forking = true;
	call_prepared(thread, regs, __NR_clone);
	thread->space->forking = false;
	sigprocmask(SIG_SETMASK, &thread->mask, NULL);
}

void hilps_prepared_syscall(struct hilps_thread *thread, struct pt_regs *regs, unsigned int number)
{
	struct hilps_space *space = thread->space;

	if (number == __NR_clone && (regs->regs[0] & CLONE_VM))
		return call_prepared(thread, regs, number);
	if (down_write_killable(&space->mappings))
		return;

	WRITE_ONCE(space->owner, current);
	WRITE_ONCE(space->replacing, space->replacing + hilps_replaces_mapping(regs, number));
	if (number == __NR_clone)
		call_fork(thread, regs);
	else
		call_prepared(thread, regs, number);
	unlock_mappings(space);
}
