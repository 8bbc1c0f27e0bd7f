// SPDX-License-Identifier: GPL-2.0-only
/* Accesses to the current process, if it is protected. The inner domain makes them. */
#include "protect.h"

#include <linux/futex.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

/* An interrupt, a core dump and a thread that has borrowed the mm have no grants. */
static struct hilps_thread *current_thread(void)
{
	struct hilps_thread *thread = current->thread.hilps;

	if (!in_task() || !thread || hilps_is_dumping(current))
		return NULL;
	return thread->space == current->mm->context.hilps ? thread : NULL;
}

/* One call's worth. Returns the number of bytes, or 0. Either buffer may be NULL. */
static size_t access(enum hilps_copy_way way, const void __user *address, size_t size,
		     const void *in, void *out)
{
	struct hilps_thread *thread = current_thread();
	u64 outcome;

	/* An older kernel's caller may have cleared PAN, which the next task would inherit. */
	uaccess_disable_not_uao();

	size = min3(size, HILPS_MAX_COPY, PAGE_SIZE - offset_in_page(address));
	while (thread) {
		scoped_guard(irqsave) {
			u64 *args = hilps_args();

			if (in)
				memcpy(args, in, way == HILPS_COPY_CMPXCHG ? 2 * size : size);
			outcome = hilps_call(HILPS_CALL_COPY_USER, thread->handle,
					     (unsigned long)address, HILPS_COPY(way, size)).result;
			if (HILPS_OUTCOME(outcome) == HILPS_DONE) {
				if (out)
					memcpy(out, args, HILPS_NUMBER(outcome));
				return HILPS_NUMBER(outcome);
			}
		}
		if (HILPS_OUTCOME(outcome) != HILPS_NEEDS_PAGE ||
		    hilps_supply_page(thread->space, outcome) || fatal_signal_pending(current))
			break;
		if (!faulthandler_disabled())
			cond_resched();
	}
	return 0;
}

/* An older kernel copies its own memory with these too. */
static __always_inline bool is_plain(void)
{
	return likely(!__hilps_protects(current->mm)) || uaccess_kernel();
}

unsigned long hilps_copy_from_user(void *to, const void __user *from, unsigned long size)
{
	size_t done;

	if (is_plain())
		return hilps_plain_copy_from_user(to, from, size);
	for (; size && (done = access(HILPS_COPY_FROM, from, size, NULL, to)); size -= done) {
		from += done;
		to += done;
	}
	return size;
}

unsigned long hilps_copy_to_user(void __user *to, const void *from, unsigned long size)
{
	size_t done;

	if (is_plain())
		return hilps_plain_copy_to_user(to, from, size);
	for (; size && (done = access(HILPS_COPY_TO, to, size, from, NULL)); size -= done) {
		from += done;
		to += done;
	}
	return size;
}

unsigned long hilps_clear_user(void __user *to, unsigned long size)
{
	size_t done;

	if (is_plain())
		return hilps_plain_clear_user(to, size);
	while (size && (done = access(HILPS_COPY_TO, to, size, empty_zero_page, NULL))) {
		size -= done;
		to += done;
	}
	return size;
}

/* Linux's own read whole words, and so go beyond the string's grant. */
long hilps_strncpy_from_user(char *to, const char __user *from, long count)
{
	long length = 0;

	while (length < count) {
		size_t done = access(HILPS_COPY_FROM, from + length, count - length, NULL,
				     to + length);
		size_t part = strnlen(to + length, done);

		if (!done)
			return -EFAULT;
		length += part;
		if (part < done)
			break;
	}
	return length;
}

long hilps_strnlen_user(const char __user *string, long count)
{
	char buffer[128];
	long length = 0, part;

	do {
		part = hilps_strncpy_from_user(buffer, string + length,
					       min_t(long, sizeof(buffer), count - length));
		if (part < 0)
			return 0;
		length += part;
	} while (part == sizeof(buffer));
	return length + 1;
}

int hilps_futex_cmpxchg(u32 *seen, u32 __user *word, u32 old, u32 new)
{
	const u32 pair[] = { old, new };

	return access(HILPS_COPY_CMPXCHG, word, sizeof(*word), pair, seen) ? 0 : -EFAULT;
}

int hilps_futex_op(int op, int operand, int *old, u32 __user *word)
{
	u32 seen, new;

	if (hilps_copy_from_user(old, word, sizeof(*word)))
		return -EFAULT;

	switch (op) {
	case FUTEX_OP_SET:
		new = operand;
		break;
	case FUTEX_OP_ADD:
		new = *old + operand;
		break;
	case FUTEX_OP_OR:
		new = *old | operand;
		break;
	case FUTEX_OP_ANDN:
		new = *old & ~operand;
		break;
	case FUTEX_OP_XOR:
		new = *old ^ operand;
		break;
	default:
		return -ENOSYS;
	}
	return hilps_futex_cmpxchg(&seen, word, *old, new) ?: seen == *old ? 0 : -EAGAIN;
}
