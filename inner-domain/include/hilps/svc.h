/* SPDX-License-Identifier: GPL-2.0-only */
/* A sealed module's calls to the inner domain. Only the SDK and the tests need these. */
#ifndef HILPS_SVC_H
#define HILPS_SVC_H

#include "scc.h"

/* Where each invocation starts. It gives scc_dispatch() the entry point, its ways and the sizes. */
#define HILPS_SCC_START							\
	asm(".pushsection .text\n"					\
	    ".global scc_start\n"					\
	    "scc_start:\n"						\
	    "	stp	x2, x3, [sp, #-64]!\n"				\
	    "	stp	x4, x5, [sp, #16]\n"				\
	    "	stp	x6, x7, [sp, #32]\n"				\
	    "	stp	x8, x9, [sp, #48]\n"				\
	    "	mov	x2, sp\n"					\
	    "	bl	scc_dispatch\n"					\
	    "	ldp	x9, x10, [sp]\n"				\
	    "	ldp	x11, x12, [sp, #16]\n"				\
	    "	ldp	x13, x14, [sp, #32]\n"				\
	    "	ldp	x15, x16, [sp, #48]\n"				\
	    "	mov	x8, #0\n"					\
	    "	svc	#0\n"						\
	    ".popsection")

_Static_assert(!HILPS_SVC_RETURN && HILPS_SCC_MAX_PARAMS == 8, "assembly is out of step");

/* The kernel gets the result, and all of @sizes. */
long scc_dispatch(u64 entry, u64 ways, u64 *sizes);

/* @words holds x0-x3, before and after. */
static inline void hilps_svc(enum hilps_svc number, u64 *words)
{
	register u64 x0 asm("x0") = words[0];
	register u64 x1 asm("x1") = words[1];
	register u64 x2 asm("x2") = words[2];
	register u64 x3 asm("x3") = words[3];
	register u64 x8 asm("x8") = number;

	asm volatile("svc #0" : "+r" (x0), "+r" (x1), "+r" (x2), "+r" (x3) : "r" (x8) : "memory");
	words[0] = x0;
	words[1] = x1;
	words[2] = x2;
	words[3] = x3;
}

#endif /* HILPS_SVC_H */
