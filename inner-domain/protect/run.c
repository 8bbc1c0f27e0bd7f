// SPDX-License-Identifier: GPL-2.0-only
/* Where a thread may go on, and what the kernel learns when it stops. */
#include "thread.h"

#define ESR_TARGET(esr)		((esr) >> 5 & 31)
#define ESR_READS_CTR(esr)	(((esr) & 0x3ffc1f) == 0x32c001)

/* Right for any core whose lines have 64 bytes or more: large granules, and no coherence. */
#define SAFE_CTR		0x89948004

u64 thread_resume(struct thread *thread, u64 result, u64 pc)
{
	struct registers *regs = &thread->context.regs;
	u64 outcome = HILPS_DONE;

	if (thread->state == THREAD_CALLING)
		syscall_end(thread, result);
	if (thread->space->state == SPACE_STOPPED)
		return HILPS_FAILED;

	examine(pc, thread->state);
	if (refuse_if(HILPS_RULE_RESUME, thread->space->state != SPACE_LIVE || thread->unnamed ||
		      (thread->state != THREAD_READY && thread->state != THREAD_NEW)))
		return HILPS_FAILED;

	thread->state = THREAD_READY;
	if (pc)
		outcome = signal_deliver(thread, pc);
	regs->pstate = (regs->pstate & PSTATE_FREE) | PSTATE_FIXED;
	return outcome;
}

/* Of a fault, the kernel learns the page. */
u64 thread_explain(struct thread *thread)
{
	struct context *context = &thread->context;
	u64 esr = context->esr, class = ESR_CLASS(esr);

	switch (class) {
	case CLASS_SVC:
		context->far = 0;
		return syscall_begin(thread);
	case CLASS_WFX:
		context->regs.pc += sizeof(u32);
		return HILPS_AGAIN;
	case CLASS_REGISTER:
		/* Linux has this trap where cores differ, or where theirs is misleading. */
		context->far = context->regs.pc;
		if (!ESR_READS_CTR(esr) || ESR_TARGET(esr) >= ARRAY_SIZE(context->regs.x))
			break;
		context->regs.x[ESR_TARGET(esr)] = SAFE_CTR;
		context->regs.pc += sizeof(u32);
		return HILPS_AGAIN;
	case CLASS_FETCH_ABORT:
	case CLASS_DATA_ABORT:
		context->far &= ~ADDRESS_TAG;
		if (fault_prot(esr))
			return memory_fault(thread->space, context->far, fault_prot(esr));
		break;
	default:
		context->far = context->regs.pc;
	}
	return HILPS_WITH_NUMBER(HILPS_TRAP, class);
}
