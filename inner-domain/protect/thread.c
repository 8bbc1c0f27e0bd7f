// SPDX-License-Identifier: GPL-2.0-only
/* The life of a thread. A new one starts from its parent's registers, never from the kernel's. */
#include "thread.h"

_Static_assert(sizeof(struct thread) <= PAGE_SIZE, "a record takes one frame");

enum { CLONE_FLAGS, CLONE_STACK, CLONE_PARENT_TID, CLONE_TLS, CLONE_CHILD_TID };

struct thread *thread_alloc(struct space *space)
{
	struct thread *thread = record_alloc(ROLE_THREAD);

	thread->space = space;
	thread->serial = new_serial();
	space->threads++;
	return thread;
}

u64 thread_end(struct thread *thread)
{
	struct space *space = thread->space;

	if (refuse_if(HILPS_RULE_CALL, thread->state == THREAD_RUNNING))
		return HILPS_FAILED;
	/* Its change to the mappings is half made. */
	if (space->owner == thread) {
		space_stop(space);
		space->owner = NULL;
	}
	space->threads--;
	record_free(thread);
	return HILPS_DONE;
}

/* Callers leave anything in the arguments that their flags do not ask for. */
u64 enter_clone(struct thread *thread)
{
	const u64 *x = thread->context.regs.x;

	if (x[CLONE_FLAGS] & (CLONE_PARENT_SETTID | CLONE_PIDFD))
		thread->args[CLONE_PARENT_TID] = x[CLONE_PARENT_TID];
	if (x[CLONE_FLAGS] & (CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID))
		thread->args[CLONE_CHILD_TID] = x[CLONE_CHILD_TID];
	grant(thread, x[CLONE_FLAGS] & CLONE_PARENT_SETTID ? GRANT_TID : GRANT_BYTES, PROT_WRITE,
	      thread->args[CLONE_PARENT_TID], sizeof(u32));
	return HILPS_DONE;
}

/*
 * A join takes a thread whose ID is 0 for one that has gone, and frees its stack. So
 * neither the child nor the parent goes on until the kernel has stored that ID.
 */
static bool owes_id(const struct thread *parent)
{
	const struct grant *grant = parent->grants;

	return parent->nr_grants && grant->type == GRANT_TID && grant->prot;
}

static struct thread *find_child(const struct thread *parent)
{
	struct thread *child = record_find(parent->child.handle, ROLE_THREAD);

	return child && child->serial == parent->child.serial ? child : NULL;
}

void thread_name_child(struct thread *thread)
{
	struct thread *child = find_child(thread);

	if (child)
		child->unnamed = false;
}

static void inherit(struct thread *child, const struct thread *parent)
{
	const u64 *x = parent->context.regs.x, flags = x[CLONE_FLAGS];

	child->state = THREAD_NEW;
	child->context = parent->context;
	child->context.regs.x[0] = 0;
	if (x[CLONE_STACK])
		child->context.regs.sp = x[CLONE_STACK];
	if (flags & CLONE_SETTLS)
		child->context.tls = x[CLONE_TLS];
	if ((flags & (CLONE_VM | CLONE_VFORK)) != CLONE_VM)
		child->altstack = parent->altstack;
	child->unnamed = owes_id(parent);
	if (flags & CLONE_CHILD_CLEARTID)
		child->clear_tid = x[CLONE_CHILD_TID];
	if (flags & CLONE_CHILD_SETTID)
		grant(child, GRANT_TID, PROT_WRITE, x[CLONE_CHILD_TID], sizeof(u32));
}

u64 prepare_clone(struct thread *thread)
{
	bool fork = !(thread->args[CLONE_FLAGS] & CLONE_VM);
	struct space *space = thread->space;
	struct thread *child;

	if (fork && spaces_are_full())
		return fail(thread, ENOMEM);
	if (!records_spare(fork ? space_frames(space->nr_regions) : 1))
		return HILPS_NEEDS_FRAMES;

	child = thread_alloc(fork ? space_fork(space) : space);
	inherit(child, thread);
	thread->child.handle = address_of(child);
	thread->child.serial = child->serial;
	return HILPS_DONE;
}

/* After a failure, or a vfork, the parent will reuse the child's stack. */
u64 finish_clone(struct thread *thread, u64 result)
{
	struct thread *child = find_child(thread);
	u64 flags = thread->args[CLONE_FLAGS];
	bool wrong = !result || result > 0x7fffffff || owes_id(thread);

	if (is_error(result))
		wrong = (flags & CLONE_VM) && (!child || child->state != THREAD_NEW);
	else if (child && (flags & CLONE_VM) && (flags & CLONE_VFORK))
		wrong |= child->state == THREAD_RUNNING || thread->space->owner == child;

	if (refuse_if(HILPS_RULE_RESULT, wrong)) {
		space_stop(thread->space);
	} else if (child && (flags & CLONE_VM) && (is_error(result) || (flags & CLONE_VFORK))) {
		child->state = THREAD_ENDED;
		child->clear_tid = 0;
		child->robust.head = 0;
	}
	return result;
}

u64 enter_exit(struct thread *thread)
{
	thread->state = THREAD_ENDED;
	return HILPS_DONE;
}

u64 enter_tid_address(struct thread *thread)
{
	thread->clear_tid = thread->args[0];
	return HILPS_DONE;
}

u64 enter_robust_list(struct thread *thread)
{
	thread->robust = (struct robust){ thread->args[0], 0, thread->args[0] };
	return HILPS_DONE;
}
