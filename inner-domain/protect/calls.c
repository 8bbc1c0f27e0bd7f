// SPDX-License-Identifier: GPL-2.0-only
/* The service's three calls. */
#include "../core/calls.h"
#include "thread.h"

static void *find(u64 handle, enum protect_role role)
{
	void *record = record_find(handle, role);

	refuse_if(HILPS_RULE_CALL, !record);
	return record;
}

/* The lock is dropped meanwhile. A running thread cannot be ended, and so neither can its space. */
static u64 run(struct thread *thread)
{
	const struct space *space = thread->space;
	bool trapped;

	thread->state = THREAD_RUNNING;
	unlock(&protect_lock);
	trapped = run_private(&thread->context, space->roots[TREE_PAGES], space->serial);
	lock(&protect_lock);
	thread->state = THREAD_READY;

	if (trapped)
		return thread_explain(thread);
	thread->context.far = 0;
	return HILPS_AGAIN;
}

u64 call_run(u64 handle, u64 result, u64 pc)
{
	struct thread *thread;
	u64 outcome;

	lock(&protect_lock);
	thread = find(handle, ROLE_THREAD);
	outcome = thread ? thread_resume(thread, result, pc) : HILPS_FAILED;
	if (!outcome && !pc)
		outcome = run(thread);
	unlock(&protect_lock);
	return outcome;
}

u64 call_copy_user(u64 handle, u64 va, u64 how)
{
	struct thread *thread;
	u64 outcome = HILPS_FAILED;

	lock(&protect_lock);
	thread = find(handle, ROLE_THREAD);
	if (thread && thread->space->state == SPACE_LIVE)
		outcome = copy_user(thread, va, how >> 32, (u32)how);
	unlock(&protect_lock);
	return outcome;
}

/* The checks take a million instructions, so they hold no lock, and seldom run in vain. */
static u64 open_program(void)
{
	struct hilps_container header;
	enum hilps_verdict verdict;
	struct key key;
	u64 outcome;

	if (!records_spare(space_frames(0)))
		return HILPS_NEEDS_FRAMES;

	memcpy(&header, this_cpu()->args, sizeof(header));
	barrier();
	verdict = container_open(&header, HILPS_CONTAINER_PROGRAM, &key);
	examine(0, verdict);
	if (refuse_if(HILPS_RULE_PROGRAM, verdict != HILPS_CONTAINER_GOOD))
		return HILPS_WITH_NUMBER(HILPS_FAILED, verdict);

	lock(&protect_lock);
	outcome = space_open(&header, &key);
	unlock(&protect_lock);
	return outcome;
}

static u64 evict(struct space *space, u64 start, u64 end)
{
	struct sweep sweep = {
		page_evict, start & PAGE_MASK, end < user_limit() ? end : user_limit()
	};

	return space_sweep(space, &sweep) | (sweep.va & PAGE_MASK);
}

static u64 on_space(struct space *space, u64 op, u64 a, u64 b)
{
	switch (op) {
	case HILPS_START:
		return space_start(space);
	case HILPS_MAP_PAGE:
		return page_map(space, a, b);
	case HILPS_EVICT:
		return evict(space, a, b);
	case HILPS_STOP_SPACE:
		return space_wipe(space);
	default:
		return space_end(space);
	}
}

static u64 on_thread(struct thread *thread, u64 op, u64 result)
{
	if (op == HILPS_END_THREAD)
		return thread_end(thread);
	if (thread->space->state == SPACE_STOPPED)
		return HILPS_FAILED;
	return op == HILPS_PREPARE ? syscall_prepare(thread) : syscall_finish(thread, result);
}

static u64 operate(u64 handle, u64 op, u64 a, u64 b)
{
	void *record;

	switch (op) {
	case HILPS_GIVE_FRAME:
		return records_give(handle);
	case HILPS_TAKE_FRAME:
		return records_take();
	case HILPS_EXPOSE:
		return page_expose(handle);
	case HILPS_START ... HILPS_END_SPACE:
		record = find(handle, ROLE_SPACE);
		return record ? on_space(record, op, a, b) : HILPS_FAILED;
	default:
		record = find(handle, ROLE_THREAD);
		return record ? on_thread(record, op, a) : HILPS_FAILED;
	}
}

u64 call_protect(u64 what, u64 a, u64 b)
{
	u64 op = what & ~PAGE_MASK, outcome;

	if (refuse_if(HILPS_RULE_CALL, op > HILPS_END_THREAD))
		return HILPS_FAILED;
	if (op == HILPS_OPEN)
		return open_program();
	if (op == HILPS_PUBLIC_KEY) {
		*(struct key *)this_cpu()->args = container_public_key();
		return HILPS_DONE;
	}

	lock(&protect_lock);
	outcome = operate(what & PAGE_MASK, op, a, b);
	unlock(&protect_lock);
	return outcome;
}
