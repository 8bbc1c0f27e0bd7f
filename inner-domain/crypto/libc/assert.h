/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef LIBC_ASSERT_H
#define LIBC_ASSERT_H

/* The vectors stop a core that takes an exception in the inner domain. */
#define assert(condition)	((condition) ? (void)0 : __builtin_trap())

#endif /* LIBC_ASSERT_H */
