/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The hooks for protected processes. Each is a nop until the first one starts.
 *
 * hilps_protects(mm)		Whether @mm is a protected process's. It may be NULL.
 * hilps_run_protected(regs)	On the way back to user space. For a protected task,
 *				this only returns once it has executed a plain program.
 * hilps_copy_thread(task)	Returns 0 or an error, for copy_thread().
 * hilps_fixes_fault(far, regs)	Whether a translation fault has been dealt with.
 *
 * The functions stand in for their namesakes if hilps_protects(current->mm).
 */
#ifndef _LINUX_HILPS_PROTECT_H
#define _LINUX_HILPS_PROTECT_H

#include <linux/jump_label.h>
#include <linux/mm_types.h>
#include <linux/sched.h>

long hilps_strncpy_from_user(char *to, const char __user *from, long count);
long hilps_strnlen_user(const char __user *string, long count);
int hilps_futex_op(int op, int operand, int *old, u32 __user *word);
int hilps_futex_cmpxchg(u32 *seen, u32 __user *word, u32 old, u32 new);

#ifdef CONFIG_HILPS_PROTECT

DECLARE_STATIC_KEY_FALSE(hilps_protecting);

void __hilps_run_protected(struct pt_regs *regs);
int __hilps_copy_thread(struct task_struct *task);
bool __hilps_fixes_fault(unsigned long address, struct pt_regs *regs);

static __always_inline bool __hilps_protects(const struct mm_struct *mm)
{
	return mm && mm->context.hilps;
}

#define __hilps_if_protecting(x)	(static_branch_unlikely(&hilps_protecting) ? (x) : 0)

#define hilps_protects(mm)		__hilps_if_protecting(__hilps_protects(mm))
#define hilps_copy_thread(task)		__hilps_if_protecting(__hilps_copy_thread(task))
#define hilps_fixes_fault(far, regs)	\
	__hilps_if_protecting(!user_mode(regs) && __hilps_fixes_fault(far, regs))

#define hilps_run_protected(regs) do {				\
	if (__hilps_if_protecting(!!current->thread.hilps))	\
		__hilps_run_protected(regs);			\
} while (0)

#else

#define hilps_protects(mm)		false
#define hilps_copy_thread(task)		0
#define hilps_fixes_fault(far, regs)	false
#define hilps_run_protected(regs)	do { } while (0)

#endif /* CONFIG_HILPS_PROTECT */
#endif /* _LINUX_HILPS_PROTECT_H */
