/* SPDX-License-Identifier: GPL-2.0-only */
/* Small helpers, in place of a C library. */
#ifndef CORE_BASE_H
#define CORE_BASE_H

#include <hilps/boot.h>
#include <level.h>

typedef u64 phys_t;

#define BIT(n)			(1ULL << (n))
#define GENMASK(hi, lo)		((~0ULL >> (63 - (hi))) & (~0ULL << (lo)))
#define ARRAY_SIZE(a)		(sizeof(a) / sizeof(*(a)))
#define likely(x)		__builtin_expect(!!(x), 1)
#define unlikely(x)		__builtin_expect(!!(x), 0)
#define __noreturn		__attribute__((__noreturn__))
#define __aligned(n)		__attribute__((__aligned__(n)))

#define __cold			__attribute__((__cold__))
#define __noinline		__attribute__((__noinline__))
#define __weak			__attribute__((__weak__))
#define __alias(name)		__attribute__((__alias__(#name)))
#undef __always_inline		/* the host's C library has one */
#define __always_inline		inline __attribute__((__always_inline__))

/* They come to the same, but compilers give volatile accesses better addressing modes. */
#ifdef __SANITIZE_THREAD__
#define READ_ONCE(x)		__atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, v)	__atomic_store_n(&(x), v, __ATOMIC_RELAXED)
#else
#define READ_ONCE(x)		(*(const volatile typeof(x) *)&(x))
#define WRITE_ONCE(x, v)	(*(volatile typeof(x) *)&(x) = (v))
#endif

/* After a copy out of the kernel's reach, so that no later load goes back to the original. */
#define barrier()		asm volatile("" : : : "memory")

/* The same for one variable. Unlike with READ_ONCE(), compilers may pair the loads. */
#define keep(x)			asm volatile("" : "+r" (x))

#define PAGE_SHIFT		12
#define PAGE_SIZE		BIT(PAGE_SHIFT)
#define PAGE_MASK		(~(PAGE_SIZE - 1))

static inline bool range_holds(const struct hilps_range *r, phys_t pa, u64 size)
{
	return pa >= r->start && pa < r->end && size <= r->end - pa;
}

static inline bool range_overlaps(const struct hilps_range *r, phys_t pa, u64 size)
{
	return pa < r->end && (pa >= r->start || size > r->start - pa);
}

#endif /* CORE_BASE_H */
