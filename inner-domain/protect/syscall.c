// SPDX-License-Identifier: GPL-2.0-only
/* The course of a system call. The kernel learns its number and its arguments, and no more. */
#include "thread.h"

#define INSN_SIZE	4

static u64 check_and_grant(struct thread *thread)
{
	const struct syscall *call = thread->call;
	const struct pointer *pointer = call->pointers;
	u64 outcome = HILPS_DONE;

	for (unsigned int i = 0; i < NR_ARGS; i++)
		thread->args[i] = i < call->nr_args ? thread->context.regs.x[i] : 0;
	thread->max_result = call->bound ? thread->args[call->bound - 1] : ~0ULL;
	thread->nr_grants = 0;
	thread->string.start = 0;

	for (; pointer < call->pointers + ARRAY_SIZE(call->pointers) && pointer->type && !outcome;
	     pointer++)
		outcome = grant_pointer(thread, pointer);
	if (outcome)
		return outcome;

	thread->state = call->prepare ? THREAD_UNPREPARED : THREAD_CALLING;
	return call->enter ? call->enter(thread) : HILPS_DONE;
}

u64 syscall_begin(struct thread *thread)
{
	struct registers *regs = &thread->context.regs;
	u32 number = regs->x[8];
	u64 outcome;
	int error;

	thread->call = syscall_find(regs->x, &error);
	if (!thread->call) {
		fail(thread, error);
		return HILPS_WITH_NUMBER(HILPS_UNKNOWN_SYSCALL, number);
	}

	outcome = check_and_grant(thread);
	if (!outcome) {
		for (unsigned int i = 0; i < NR_ARGS; i++)
			this_cpu()->args[i] = thread->args[i];
		return HILPS_WITH_NUMBER(thread->call->prepare ? HILPS_PREPARED_SYSCALL :
					 HILPS_SYSCALL, number);
	}

	thread->state = THREAD_READY;
	if (HILPS_OUTCOME(outcome) == HILPS_NEEDS_PAGE) {
		regs->pc -= INSN_SIZE;
		return outcome;
	}
	if (HILPS_OUTCOME(outcome) == HILPS_BAD_ADDRESS)
		fail(thread, EFAULT);
	return HILPS_AGAIN;
}

/* A count that is too large would have the process use memory beyond its buffer. */
static bool is_possible(const struct thread *thread, u64 result)
{
	const struct grant *first = thread->grants;

	/* Another try at an unlock would grant a futex that may have been freed. */
	if (result == (u64)HILPS_RESTART)
		return !thread->nr_grants || first->type != GRANT_FUTEX || first->size;
	return is_error(result) || (!thread->call->only_fails && result <= thread->max_result);
}

void syscall_end(struct thread *thread, u64 result)
{
	struct registers *regs = &thread->context.regs;

	examine((u32)regs->x[8], result);
	if (refuse_if(HILPS_RULE_RESULT, !is_possible(thread, result)))
		space_stop(thread->space);
	else if (result == (u64)HILPS_RESTART)
		regs->pc -= INSN_SIZE;
	else
		regs->x[0] = result;
	thread->state = THREAD_READY;
}

/* A thread that shares its parent's memory changes no mapping, and its parent may wait long. */
static bool changes_mappings(const struct thread *thread)
{
	return thread->call->prepare != prepare_clone || !(thread->args[0] & CLONE_VM);
}

static u64 sweep_for(struct thread *thread)
{
	struct space *space = thread->space;

	return space->owner == thread ? space_sweep(space, &space->sweep) : HILPS_DONE;
}

static u64 begin_preparing(struct thread *thread)
{
	struct space *space = thread->space;
	u64 outcome;

	if (changes_mappings(thread)) {
		if (refuse_if(HILPS_RULE_CALL, space->owner))
			return HILPS_FAILED;
		if (!regions_reserve(space, 0))
			return HILPS_NEEDS_FRAMES;
	}

	thread->child.handle = 0;
	outcome = thread->call->prepare(thread);
	if (outcome == HILPS_SKIP)
		thread->state = THREAD_READY;
	if (outcome)
		return outcome;

	thread->state = THREAD_PREPARING;
	if (changes_mappings(thread))
		space->owner = thread;
	return HILPS_DONE;
}

/* What a call takes away goes before the kernel makes it, so that nothing is encrypted in vain. */
u64 syscall_prepare(struct thread *thread)
{
	u64 outcome = thread->state == THREAD_UNPREPARED ? begin_preparing(thread) : HILPS_DONE;
	const struct thread *child;

	if (outcome)
		return outcome;
	if (refuse_if(HILPS_RULE_CALL, thread->state != THREAD_PREPARING))
		return HILPS_FAILED;

	child = record_find(thread->child.handle, ROLE_THREAD);
	this_cpu()->args[0] = child ? address_of(child) : 0;
	this_cpu()->args[1] = child ? address_of(child->space) : 0;
	outcome = sweep_for(thread);
	if (!outcome)
		thread->state = THREAD_PREPARED;
	return outcome;
}

u64 syscall_finish(struct thread *thread, u64 result)
{
	struct space *space = thread->space;
	u64 outcome;

	if (thread->state == THREAD_UNPREPARED && thread->call->may_decline && is_error(result)) {
		syscall_end(thread, result);
		return HILPS_DONE;
	}
	if (thread->state == THREAD_PREPARED) {
		examine((u32)thread->context.regs.x[8], result);
		if (thread->call->finish)
			result = thread->call->finish(thread, result);
		syscall_end(thread, result);
		thread->state = THREAD_FINISHING;
	}
	if (space->state == SPACE_STOPPED ||
	    refuse_if(HILPS_RULE_CALL, thread->state != THREAD_FINISHING))
		return HILPS_FAILED;

	outcome = sweep_for(thread);
	if (outcome)
		return outcome;
	if (space->owner == thread)
		space->owner = NULL;
	thread->state = THREAD_READY;
	return HILPS_DONE;
}

/* With MSG_TRUNC, the process asks for the size of what did not fit. */
u64 enter_recvfrom(struct thread *thread)
{
	if (!(thread->args[3] & MSG_TRUNC))
		thread->max_result = thread->args[2];
	return HILPS_DONE;
}

u64 enter_recvmsg(struct thread *thread)
{
	if (thread->args[2] & MSG_TRUNC)
		thread->max_result = ~0ULL;
	return HILPS_DONE;
}

/* Only the first message goes, as the call allows. Its length follows its header. */
u64 enter_sendmmsg(struct thread *thread)
{
	grant(thread, GRANT_LENGTH, PROT_WRITE, thread->args[1] + MSGHDR_SIZE, thread->max_result);
	thread->args[2] = !!(u32)thread->args[2];
	thread->max_result = thread->args[2];
	return HILPS_DONE;
}

/* With no room, the process asks how much it needs. */
u64 enter_size_query(struct thread *thread)
{
	thread->max_result = thread->max_result ?: ~0ULL;
	return HILPS_DONE;
}

/* Keys come from here, so the kernel has no say. Up to 256 bytes are never cut short. */
u64 enter_getrandom(struct thread *thread)
{
	u8 bytes[256];
	u64 size = thread->args[1] < sizeof(bytes) ? thread->args[1] : sizeof(bytes);

	for (u64 done = 0; done < size; done += 64)
		random_bytes(bytes + done, 64);
	return memory_write(thread->space, thread->args[0], bytes, size) ?: answer(thread, size);
}
