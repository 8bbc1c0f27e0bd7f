/* SPDX-License-Identifier: GPL-2.0-only */
/* What the layer's files share, and what it needs of each level.c. */
#ifndef TTBR0_TTBR0_H
#define TTBR0_TTBR0_H

#include <hilps/scan.h>

#include "../arm64/offsets.h"
#include "../core/registers.h"
#include "../core/rule.h"

struct insn_range {
	u32 first;
	u32 last;
};

/* MSR or SYS, from any register, with operands from one list to the other. */
#define INSN_WRITE(...)		(0xd5000000 | HILPS_SYS(__VA_ARGS__) << 5)
#define WRITES(first, last)	{ (INSN_WRITE first), (INSN_WRITE last) + 31 }
#define WRITE(...)		WRITES((__VA_ARGS__), (__VA_ARGS__))
#define WRITE_CRM(op0, op1, crn, first, last)	\
	WRITES((op0, op1, crn, first, 0), (op0, op1, crn, last, 7))
#define WRITE_CRN(op0, op1, first, last)	\
	WRITES((op0, op1, first, 0, 0), (op0, op1, last, 15, 7))

/* What the level adds to the list in scan.h. It ends with zeroes. */
extern const struct insn_range level_insns[];

/* Give the level's own registers their first values, on each core. */
void level_cpu_start(void);
void level_lock_down(void);

/* For set_level_register(): refuse a value unless it differs from @fixed only in @free. */
static inline bool register_fits(u64 value, u64 fixed, u64 free)
{
	return !checking() || !refuse_if(HILPS_RULE_REGISTERS, (value & ~free) != fixed);
}

/* For entry.S. */
extern u64 cpu_keys[HILPS_MAX_CPUS + 1];
void ttbr0_call(u64 a0, u64 a1, u64 a2, u64 nr, struct hilps_reply *reply);
void ttbr0_boot(void);
u64 ttbr0_cpu_started(enum hilps_start start);

#endif /* TTBR0_TTBR0_H */
