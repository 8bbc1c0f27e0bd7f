/* SPDX-License-Identifier: GPL-2.0-only */
/* Spin locks. Interrupts are always off here. */
#ifndef CORE_LOCK_H
#define CORE_LOCK_H

#include "hw.h"

struct lock {
	u8 held;
};

static inline bool try_lock(struct lock *l)
{
	return !__atomic_exchange_n(&l->held, 1, __ATOMIC_ACQUIRE);
}

static inline void count_wait(void)
{
	tally(this_cpu(), HILPS_FIRST_EVENT + HILPS_EVENT_LOCK_WAIT);
}

static inline void lock(struct lock *l)
{
	while (unlikely(!try_lock(l))) {
		count_wait();
		while (READ_ONCE(l->held))
			hw_relax();
	}
}

static inline void unlock(struct lock *l)
{
	__atomic_store_n(&l->held, 0, __ATOMIC_RELEASE);
}

#endif /* CORE_LOCK_H */
