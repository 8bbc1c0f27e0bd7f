// SPDX-License-Identifier: GPL-2.0-only
/* The kernel says when a signal comes. Its frame is made here, on the process's private stack. */
#include "thread.h"

#define FPSIMD_MAGIC	0x46508001
#define FRAME_SIZE	4688		/* struct rt_sigframe, of which this is the start */
#define FAULT_SIGNALS	(BIT(SIGILL) | BIT(SIGTRAP) | BIT(SIGBUS) | BIT(SIGFPE) | BIT(SIGSEGV))

struct stack {
	u64 start, flags, size;
};

struct signal_frame {
	struct hilps_siginfo info;
	u64 flags, link;
	struct stack stack;
	u64 mask, unused[16];
	u64 fault_address;
	struct registers regs;
	u64 padding;
	u32 magic, size;
	struct fp_registers fp;
	u64 terminator;
};

_Static_assert(offsetof(struct signal_frame, magic) == FRAME_SIZE - 4096, "not Linux's frame");

/*
 * The kernel may have chosen a handler just before another thread replaced it, and the child
 * of a vfork resets actions that its parent keeps. So each signal's last two handlers count.
 */
bool signal_has_handler(const struct space *space, u64 number, u64 address)
{
	const struct handler *handler = &space->own.handlers[(number - 1) % NR_SIGNALS];

	return number - 1 < NR_SIGNALS && (address == handler->now || address == handler->before);
}

u64 enter_sigaction(struct thread *thread)
{
	u32 index = thread->args[0] - 1;
	u64 outcome = HILPS_DONE, set = thread->args[1], get = thread->args[2];
	struct { u64 handler, flags; } action = {};
	struct handler *handler;

	if (index >= NR_SIGNALS || get % sizeof(u64))
		return fail(thread, EINVAL);

	/* The kernel may leave the old action unwritten, with data of its choosing in it. */
	if (get && get != set)
		outcome = memory_write(thread->space, get, &action, sizeof(action.handler));
	if (set && !outcome)
		outcome = memory_read(thread->space, set, &action, sizeof(action));
	if (outcome || action.handler <= SIG_IGN)
		return outcome;
	handler = &thread->space->own.handlers[index];
	if (handler->now != action.handler)
		handler->before = handler->now;
	handler->now = action.handler;
	handler->on_altstack = action.flags & SA_ONSTACK;
	return HILPS_DONE;
}

static struct stack describe_altstack(const struct thread *thread)
{
	const struct hilps_range *range = &thread->altstack;
	u64 flags = range_holds(range, thread->context.regs.sp - 1, 1) ? SS_ONSTACK : 0;

	return (struct stack){
		range->start, range->end ? flags : SS_DISABLE, range->end - range->start
	};
}

u64 enter_sigaltstack(struct thread *thread)
{
	struct stack old = describe_altstack(thread), new;
	u64 outcome = HILPS_DONE, set = thread->args[0], get = thread->args[1];

	if (set) {
		outcome = memory_read(thread->space, set, &new, sizeof(new));
		if (outcome)
			return outcome;
		if (old.flags == SS_ONSTACK)
			return fail(thread, EPERM);
		if ((u32)new.flags == SS_DISABLE)
			new = (struct stack){};
		else if ((u32)new.flags & ~SS_ONSTACK)
			return fail(thread, EINVAL);
		else if (new.size < MINSIGSTKSZ)
			return fail(thread, ENOMEM);
	}

	if (get)
		outcome = memory_write(thread->space, get, &old, sizeof(old));
	if (set && !outcome)
		thread->altstack = (struct hilps_range){ new.start, new.start + new.size };
	return outcome ?: answer(thread, 0);
}

/* The frame record that follows the frame lets an unwinder go on. */
static u64 push_frame(struct thread *thread, const struct hilps_signal *signal, u64 va)
{
	const struct context *context = &thread->context;
	struct signal_frame frame = {
		.info = signal->info,
		.stack = describe_altstack(thread),
		.mask = signal->mask,
		.regs = context->regs,
		.magic = FPSIMD_MAGIC,
		.size = 2 * sizeof(u32) + sizeof(frame.fp),
		.fp = context->fp,
	};

	frame.regs.pstate &= PSTATE_FREE;
	if ((BIT(frame.info.number % 64) & FAULT_SIGNALS) && frame.info.code > 0) {
		frame.info.address = context->far;
		frame.fault_address = context->far;
	}
	return memory_write(thread->space, va, &frame, sizeof(frame)) ?:
	       memory_write(thread->space, va + FRAME_SIZE, &context->regs.x[29], 2 * sizeof(u64));
}

/* The kernel can nest signals at will. A frame must neither leave its stack nor be shared. */
static bool place_frame(struct thread *thread, const struct handler *handler, u64 *va)
{
	u64 flags = describe_altstack(thread).flags, top = thread->context.regs.sp;
	bool alternate = flags == SS_ONSTACK || (!flags && handler->on_altstack);

	if (alternate && !flags)
		top = thread->altstack.end;
	*va = (top & ~15ULL) - 2 * sizeof(u64) - FRAME_SIZE;

	for (u64 page = *va & PAGE_MASK; page < top; page += PAGE_SIZE)
		if (memory_fault(thread->space, page, PROT_WRITE) !=
		    (HILPS_NEEDS_PAGE | HILPS_FOR_WRITE | page))
			return false;
	return *va < top && (!alternate || *va > thread->altstack.start);
}

u64 signal_deliver(struct thread *thread, u64 handler)
{
	struct registers *regs = &thread->context.regs;
	struct space *space = thread->space;
	struct hilps_signal signal;
	u64 va, outcome;
	u32 number;

	memcpy(&signal, this_cpu()->args, sizeof(signal));
	barrier();
	number = signal.info.number;
	examine(handler, number);
	if (refuse_if(HILPS_RULE_RESUME, !signal_has_handler(space, number, handler)))
		return space_stop(space);

	if (!place_frame(thread, &space->own.handlers[number - 1], &va))
		return HILPS_BAD_ADDRESS;
	outcome = push_frame(thread, &signal, va);
	if (outcome)
		return outcome;

	regs->x[0] = number;
	regs->x[1] = va;
	regs->x[2] = va + offsetof(struct signal_frame, flags);
	regs->x[29] = va + FRAME_SIZE;
	regs->x[30] = space->own.sigreturn;
	regs->sp = va;
	regs->pc = handler;
	return HILPS_DONE;
}

/* The kernel only gets the mask, and gives no result. */
u64 enter_sigreturn(struct thread *thread)
{
	struct context *context = &thread->context;
	struct signal_frame frame;
	u64 outcome = memory_read(thread->space, context->regs.sp, &frame, sizeof(frame));

	if (outcome)
		return outcome;
	context->regs = frame.regs;
	context->fp = frame.fp;
	thread->args[0] = frame.mask;
	thread->state = THREAD_READY;
	return HILPS_DONE;
}
