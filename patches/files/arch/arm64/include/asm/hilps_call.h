/* SPDX-License-Identifier: GPL-2.0-only */
/* Make inner domain calls. <hilps/abi.h> lists them. */
#ifndef __ASM_HILPS_CALL_H
#define __ASM_HILPS_CALL_H

#include "../../hilps/inner-domain/include/hilps/abi.h"

#ifndef __ASSEMBLY__

#include <linux/compiler.h>

/* Where Linux's own tables start, and so the role of a process's root. */
#define HILPS_ROOT_LEVEL	(4 - CONFIG_PGTABLE_LEVELS)
#define HILPS_ROLE_USER_ROOT	(HILPS_ROLE_USER_L0 + HILPS_ROOT_LEVEL)

/* This CPU's argument page. Keep interrupts off from filling it to the call. */
u64 *hilps_args(void);

/* Log a reply that names a rule. Returns its status and its result. */
struct hilps_outcome {
	u64 status;
	u64 result;
} hilps_report(u64 status, u64 result, u64 address, u64 value, u64 nr, unsigned long caller);

static __always_inline struct hilps_reply __hilps_call(u64 nr, u64 a0, u64 a1, u64 a2)
{
	register u64 x0 asm("x0") = a0;
	register u64 x1 asm("x1") = a1;
	register u64 x2 asm("x2") = a2;
	register u64 x3 asm("x3") = HILPS_GATE;
	register u64 x8 asm("x8") = nr;

	asm volatile("blr x3"
		     : "+r" (x0), "+r" (x1), "+r" (x2), "+r" (x3), "+r" (x8)
		     :
		     : "x4", "x5", "x6", "x7", "x9", "x10", "x11", "x12", "x13",
		       "x14", "x15", "x16", "x17", "x30", "cc", "memory");
	return (struct hilps_reply){ x0, x1, x2, x3 };
}

/*
 * Make a call, and log it if it broke a rule, with @caller as the culprit. Nothing
 * has to stay in a register across the call or the report, so few need saving.
 */
#define hilps_call_from(caller, nr, a0, a1, a2) ({					\
	u64 __nr = (nr);								\
	struct hilps_reply __r = __hilps_call(__nr, a0, a1, a2);			\
											\
	if (unlikely(__r.status)) {							\
		struct hilps_outcome __o = hilps_report(__r.status, __r.result, __r.address, \
							__r.value, __nr, caller);	\
											\
		__r.status = __o.status;						\
		__r.result = __o.result;						\
	}										\
	__r;										\
})

/* _RET_IP_, but from the frame record, and only when it is needed. It may be signed. */
#define HILPS_CALLER	(((unsigned long *)__builtin_frame_address(0))[1])

/* For a hook, whose own caller is the one to blame. */
#define hilps_call(nr, a0, a1, a2)	hilps_call_from(HILPS_CALLER, nr, a0, a1, a2)

static inline bool hilps_refused(struct hilps_reply reply)
{
	return unlikely(reply.status & HILPS_REFUSED);
}

#endif /* __ASSEMBLY__ */
#endif /* __ASM_HILPS_CALL_H */
