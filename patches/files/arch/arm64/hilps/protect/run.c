// SPDX-License-Identifier: GPL-2.0-only
/*
 * A protected task never returns to user space. It stays in this loop, and runs within a
 * call, as a KVM guest does. Its pt_regs hold only its last system call.
 */
#include "enter.h"

#include <linux/sched/signal.h>

#include <asm/exception.h>
#include <asm/fpsimd.h>
#include <asm/syscall.h>
#include <asm/unistd.h>

#define WORK_FLAGS	(_TIF_NEED_RESCHED | _TIF_SIGPENDING | _TIF_NOTIFY_SIGNAL | \
			 _TIF_NOTIFY_RESUME | _TIF_FOREIGN_FPSTATE | _TIF_FSCHECK)

void hilps_syscall(struct pt_regs *regs, unsigned int number)
{
	regs->regs[8] = number;
	do_el0_svc(regs);
	forget_syscall(regs);
}

/* Interrupts are off, and come on again. A tracer may have set a pc: that is refused. */
static u64 run(struct hilps_thread *thread, struct pt_regs *regs)
{
	u64 outcome;

	if (unlikely(regs->pc))
		memset(hilps_args(), 0, sizeof(struct hilps_signal));

	outcome = hilps_enter(HILPS_CALL_RUN, thread->handle, thread->result, regs->pc);
	if (HILPS_OUTCOME(outcome) == HILPS_SYSCALL ||
	    HILPS_OUTCOME(outcome) == HILPS_PREPARED_SYSCALL)
		memcpy(regs->regs, hilps_args(), 6 * sizeof(u64));
	hilps_leave();
	thread->result = 0;
	return outcome;
}

static void sigreturn(u64 mask)
{
	sigset_t set = { { mask } };

	current->restart_block.fn = do_no_restart_syscall;
	set_current_blocked(&set);
}

/* An exec may end the thread, or put another in its place. */
void hilps_plain_syscall(struct pt_regs *regs, unsigned int number)
{
	struct hilps_thread *thread;

	if (number == __NR_rt_sigreturn)
		return sigreturn(regs->regs[0]);

	hilps_syscall(regs, number);
	thread = current->thread.hilps;
	if (likely(thread && thread->space == current->mm->context.hilps)) {
		thread->result = regs->regs[0];
	} else {
		hilps_thread_end(&current->thread.hilps);
		clear_bit(MMF_DISABLE_THP, &current->mm->flags);
	}
}

/* To other threads, there is no gap between the old mapping and the new. */
static bool waited_for_mapping(struct hilps_space *space, unsigned int before)
{
	if (!(before % 2) && READ_ONCE(space->replacing) == before)
		return false;
	if (!down_read_killable(&space->mappings))
		up_read(&space->mappings);
	return true;
}

static void run_and_serve(struct hilps_thread *thread, struct pt_regs *regs)
{
	unsigned int replacing = READ_ONCE(thread->space->replacing);
	u64 outcome = run(thread, regs);
	int error;

	switch (HILPS_OUTCOME(outcome)) {
	case HILPS_AGAIN:
		break;
	case HILPS_SYSCALL:
		hilps_plain_syscall(regs, HILPS_NUMBER(outcome));
		break;
	case HILPS_PREPARED_SYSCALL:
		hilps_prepared_syscall(thread, regs, HILPS_NUMBER(outcome));
		break;
	case HILPS_UNKNOWN_SYSCALL:
		if (show_unhandled_signals)
			pr_info_ratelimited("%s[%d]: system call %llu, or its command, is not for protected processes\n",
					    current->comm, task_pid_nr(current),
					    HILPS_NUMBER(outcome));
		break;
	case HILPS_NEEDS_PAGE:
		error = hilps_supply_page(thread->space, outcome);
		if (error)
			hilps_signal_bad_page(outcome, error);
		break;
	case HILPS_BAD_ADDRESS:
		if (!waited_for_mapping(thread->space, replacing))
			hilps_signal_bad_page(outcome, -EFAULT);
		break;
	case HILPS_TRAP:
		hilps_signal_trap(HILPS_NUMBER(outcome));
		break;
	default:
		force_sig(SIGKILL);
	}
}

/* As do_notify_resume(). The run overwrites the FP registers, so they must be this task's. */
static void do_work(struct hilps_thread *thread, struct pt_regs *regs, unsigned long flags)
{
	hilps_check_address_limit();
	if (flags & _TIF_NEED_RESCHED)
		schedule();
	if (flags & (_TIF_SIGPENDING | _TIF_NOTIFY_SIGNAL))
		hilps_handle_signal(thread, regs);
	if (flags & _TIF_NOTIFY_RESUME)
		resume_user_mode_work(regs);
	if (flags & _TIF_FOREIGN_FPSTATE)
		fpsimd_restore_current_state();
}

void __hilps_run_protected(struct pt_regs *regs)
{
	struct hilps_thread *thread;

	forget_syscall(regs);
	while ((thread = current->thread.hilps)) {
		unsigned long flags;

		local_irq_disable();
		flags = read_thread_flags() & WORK_FLAGS;
		/* Only the code for signals can say how an interrupted call goes on. */
		if (unlikely(hilps_must_restart(thread->result)))
			flags |= _TIF_SIGPENDING;

		if (likely(!flags)) {
			run_and_serve(thread, regs);
		} else {
			local_irq_enable();
			do_work(thread, regs, flags);
		}
	}
}
