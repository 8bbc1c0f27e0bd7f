/* SPDX-License-Identifier: GPL-2.0-only */
/* Between start.S and shim.c. */
#ifndef SHIM_H
#define SHIM_H

typedef unsigned long u64;

void _start(void);
_Noreturn void enter_el1(u64 context, u64 entry);

void start_core(void);
u64 serve(const u64 *x);

#endif /* SHIM_H */
