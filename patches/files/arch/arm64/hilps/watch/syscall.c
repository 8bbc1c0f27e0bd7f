// SPDX-License-Identifier: GPL-2.0-only
/* Report system calls. Any tracer has had its say, so the registers are final. */
#include "watch.h"

#include <linux/compat.h>
#include <linux/nospec.h>

#include <asm/syscall.h>
#include <asm/unistd.h>

static_assert(__NR_syscalls <= HILPS_SYSCALL_OTHER && __NR_ioctl == HILPS_SYSCALL_IOCTL);

/* Counted from OTHER, which is then what a gap stands for. */
#define TWIN(compat, native)	\
	[compat] = HILPS_SYSCALL_OTHER - (native),

static const u16 compat_twins[HILPS_NR_SYSCALLS] = {
#include "compat_calls.h"
};

static __always_inline unsigned int clamp_call(unsigned int number)
{
	return min_t(unsigned int, number, HILPS_SYSCALL_OTHER);
}

static noinline bool denies_compat(const struct pt_regs *regs, unsigned int own)
{
	unsigned int number = HILPS_SYSCALL_OTHER - compat_twins[clamp_call(own)];
	u64 *args;

	if (!hilps_wants_syscall(number))
		return false;

	guard(irqsave)();
	args = hilps_begin_act(HILPS_KIND_SYSCALL, HILPS_WAY_COMPAT, number, own);
	for (int i = 0; i < HILPS_ACT_ARGS_SIZE / sizeof(*args); i++)
		args[i] = lower_32_bits(regs->regs[i]);
	return hilps_act_is_denied();
}

static __always_inline bool denies(const struct pt_regs *regs)
{
	unsigned int own = regs->syscallno, number = clamp_call(own);

	if (unlikely(compat_user_mode(regs)))
		return denies_compat(regs, own);
	if (!hilps_wants_syscall(number))
		return false;

	guard(irqsave)();
	memcpy(hilps_begin_act(HILPS_KIND_SYSCALL, HILPS_WAY_DIRECT, number, own), regs->regs,
	       HILPS_ACT_ARGS_SIZE);
	return hilps_act_is_denied();
}

bool __hilps_denies_syscall(const struct pt_regs *regs)
{
	return denies(regs);
}

/* Stands in for the handler of any call whose number is in its table. */
long hilps_watched_syscall(const struct pt_regs *regs)
{
	unsigned int number = regs->syscallno;

	if (denies(regs))
		return -EPERM;
#ifdef CONFIG_COMPAT
	if (compat_user_mode(regs)) {
		number = array_index_nospec(number, __NR_compat32_syscalls);
		return compat_sys_call_table[number](regs);
	}
#endif
	return sys_call_table[array_index_nospec(number, __NR_syscalls)](regs);
}
