// SPDX-License-Identifier: GPL-2.0-only
/* Signals for a protected thread. The inner domain makes their frames. */
#include "protect.h"

#include <linux/mm.h>
#include <linux/sched/signal.h>

#include <asm/esr.h>
#include <asm/unistd.h>

static_assert(sizeof(struct hilps_siginfo) == sizeof(siginfo_t));

bool hilps_must_restart(long result)
{
	return result == -ERESTARTSYS || result == -ERESTARTNOINTR || result == -ERESTARTNOHAND ||
	       result == -ERESTART_RESTARTBLOCK;
}

static u64 enter_handler(struct hilps_thread *thread, struct ksignal *ksig)
{
	struct hilps_signal *signal;

	guard(irqsave)();
	signal = (struct hilps_signal *)hilps_args();
	copy_siginfo_to_external((siginfo_t *)&signal->info, &ksig->info);
	signal->mask = sigmask_to_save()->sig[0];
	return hilps_call(HILPS_CALL_RUN, thread->handle, thread->result,
			  (unsigned long)ksig->ka.sa.sa_handler).result;
}

static void deliver(struct hilps_thread *thread, struct ksignal *ksig)
{
	bool restart = thread->result == -ERESTARTNOINTR ||
		       (thread->result == -ERESTARTSYS && (ksig->ka.sa.sa_flags & SA_RESTART));
	u64 outcome;

	if (hilps_must_restart(thread->result))
		thread->result = restart ? HILPS_RESTART : -EINTR;

	while (HILPS_OUTCOME(outcome = enter_handler(thread, ksig)) == HILPS_NEEDS_PAGE &&
	       !hilps_supply_page(thread->space, outcome) && !fatal_signal_pending(current))
		cond_resched();

	thread->result = 0;
	if (outcome == HILPS_FAILED)
		force_sig(SIGKILL);
	else
		signal_setup_done(outcome != HILPS_DONE, ksig, 0);
}

/* As do_signal(). A call that goes on from its restart block keeps its grants. */
void hilps_handle_signal(struct hilps_thread *thread, struct pt_regs *regs)
{
	struct ksignal ksig;

	if (get_signal(&ksig))
		return deliver(thread, &ksig);

	restore_saved_sigmask();
	if (thread->result == -ERESTART_RESTARTBLOCK)
		hilps_plain_syscall(regs, __NR_restart_syscall);
	else if (hilps_must_restart(thread->result))
		thread->result = HILPS_RESTART;
}

static bool is_mapped(unsigned long address)
{
	bool mapped;

	mmap_read_lock(current->mm);
	mapped = vma_lookup(current->mm, address);
	mmap_read_unlock(current->mm);
	return mapped;
}

/* For an error from hilps_supply_page(). */
void hilps_signal_bad_page(u64 need, int error)
{
	unsigned long page = HILPS_VALUE(need);

	if (error == -ENOMEM)
		pagefault_out_of_memory();
	else if (error == -EFAULT)
		force_sig_fault(SIGSEGV, is_mapped(page) ? SEGV_ACCERR : SEGV_MAPERR,
				(void __user *)page);
	else if (error == -EIO)
		force_sig_fault(SIGBUS, BUS_ADRERR, (void __user *)page);
	else
		force_sig(SIGKILL);
}

void hilps_signal_trap(unsigned int class)
{
	switch (class) {
	case ESR_ELx_EC_BRK64:
		force_sig_fault(SIGTRAP, TRAP_BRKPT, NULL);
		break;
	case ESR_ELx_EC_FP_EXC64:
		force_sig_fault(SIGFPE, FPE_FLTUNK, NULL);
		break;
	case ESR_ELx_EC_PC_ALIGN:
	case ESR_ELx_EC_SP_ALIGN:
	case ESR_ELx_EC_IABT_LOW:
	case ESR_ELx_EC_DABT_LOW:
		force_sig_fault(SIGBUS, BUS_ADRALN, NULL);
		break;
	default:
		force_sig_fault(SIGILL, ILL_ILLOPC, NULL);
	}
}
