/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The "scan" rule: which words may be executable at the kernel's level. The
 * inner domain, the module loader and hilps-scan all take their verdict here.
 *
 * Instructions outside the exception and system classes can do no more than the
 * page tables allow. Within them, only what is listed passes.
 */
#ifndef HILPS_SCAN_H
#define HILPS_SCAN_H

#include "types.h"

/* The operands of MSR, MRS and SYS, as they lie in bits 20:5. */
#define HILPS_SYS(op0, op1, crn, crm, op2) \
	((op0) << 14 | (op1) << 11 | (crn) << 7 | (crm) << 3 | (op2))
#define HILPS_SYS_OF(insn)	(((insn) >> 5) & 0xffff)
#define HILPS_SYS_OP0(sys)	((sys) >> 14)
#define HILPS_SYS_OP1(sys)	(((sys) >> 11) & 7)
#define HILPS_SYS_CRN(sys)	(((sys) >> 7) & 15)
#define HILPS_SYS_CRM(sys)	(((sys) >> 3) & 15)
#define HILPS_SYS_OP2(sys)	((sys) & 7)

#define HILPS_INSN_SYSTEM	(1U << 24)	/* else it raises an exception */
#define HILPS_INSN_128_BITS	(1U << 22)
#define HILPS_INSN_READS	(1U << 21)

#define HILPS_SCAN_BLOCK	16

static inline bool hilps_write_allowed(u32 sys)
{
#define ROW(o0, o1, n, m)	(HILPS_SYS(o0, o1, n, m, 0) >> 3)
#define AT(o0, o1, n, m)	\
	[ROW(o0, o1, n, m)]
#define CRM(o0, o1, n, lo, hi)	\
	[ROW(o0, o1, n, lo) ... ROW(o0, o1, n, hi)] = 0xff
#define CRN(o0, o1, lo, hi)	\
	[ROW(o0, o1, lo, 0) ... ROW(o0, o1, hi, 15)] = 0xff
#define OP2(n)			(1 << (n))
	/* A bit for each op2. With no search, the time that a page takes is bounded. */
	static const u8 allowed[ROW(3, 7, 15, 15) + 1] = {
		CRN(0, 3, 1, 4),	/* WFxT, hints, barriers, DAIF, SSBS, DIT, TCO, SVCR */
		CRN(0, 0, 4, 4),	/* flags, UAO, PAN, SPSel */

		AT(1, 0, 7, 1) = OP2(0),	/* IC IALLUIS */
		AT(1, 0, 7, 5) = OP2(0),	/* IC IALLU */
		AT(1, 0, 7, 6) = OP2(1),	/* DC IVAC, which needs write permission */
		CRM(1, 0, 7, 8, 9),	/* AT, under the outer TCR */
		CRN(1, 0, 8, 9),	/* TLBI */
		CRN(1, 3, 7, 7),	/* cache and prediction operations that EL0 has too */

		CRN(2, 0, 0, 1),	/* breakpoints, watchpoints, MDSCR, OS lock */
		CRN(2, 0, 7, 7),	/* debug claim tags */
		CRN(2, 1, 0, 7),	/* the trace unit, but not its buffer */
		CRN(2, 3, 0, 0),	/* debug channel */

		AT(3, 0, 1, 0) = OP2(2) | OP2(5) | OP2(6),		/* CPACR, RGSR, GCR */
		AT(3, 0, 1, 2) = OP2(0) | OP2(1) | OP2(4) | OP2(6), /* ZCR, TRFCR, SMPRI, SMCR */
		CRM(3, 0, 2, 1, 3),		/* PAC keys */
		CRM(3, 0, 4, 0, 2),		/* SPSR, ELR, SP_EL0, SPSel, PAN, UAO */
		AT(3, 0, 4, 6) = OP2(0),	/* ICC_PMR */
		AT(3, 0, 5, 2) = OP2(0),	/* ESR */
		CRM(3, 0, 5, 6, 6),		/* TFSR, TFSRE0 */
		AT(3, 0, 6, 0) = OP2(0),	/* FAR */
		AT(3, 0, 7, 4) = OP2(0),	/* PAR */
		CRM(3, 0, 9, 14, 14),		/* PMU interrupts */
		AT(3, 0, 12, 1) = OP2(1),	/* DISR */
		CRM(3, 0, 12, 8, 12),		/* GIC CPU interface */
		AT(3, 0, 13, 0) = OP2(1) | OP2(4),	/* CONTEXTIDR, TPIDR_EL1 */
		AT(3, 0, 14, 1) = OP2(0),	/* CNTKCTL */
		AT(3, 2, 0, 0) = OP2(0),	/* CSSELR */
		CRN(3, 3, 4, 4),		/* NZCV, DAIF, FPCR, FPSR and the like */
		CRN(3, 3, 9, 9),		/* PMU */
		AT(3, 3, 10, 2) = OP2(4),	/* POR_EL0, which is idle while TCR2 is 0 */
		CRN(3, 3, 13, 14),		/* thread pointers, AMU, timers, PMU counters */
		AT(3, 4, 13, 0) = OP2(2),	/* TPIDR_EL2, the per-CPU offset under VHE */
	};
#undef ROW
#undef AT
#undef CRM
#undef CRN
#undef OP2

	return (allowed[sys >> 3] >> HILPS_SYS_OP2(sys)) & 1;
}

/* op0 is 1 or 3, and CRn is 11 or 15. */
static inline bool hilps_is_impdef(u32 sys)
{
	return !(~sys & HILPS_SYS(1, 0, 11, 0, 0));
}

static inline __attribute__((__always_inline__)) bool hilps_insn_allowed(u32 insn)
{
	u32 sys = HILPS_SYS_OF(insn);

	if (__builtin_expect(insn >> 25 != 0xd4 >> 1, 1))
		return true;

	/* SVC and BRK go to the kernel's vectors. With op2 set, nothing is allocated. */
	if (!(insn & HILPS_INSN_SYSTEM))
		return (insn & 0xe0001f) == 1 || (insn & 0xe00000) == 0x200000 || (insn & 0x1c);
	if (insn & (1U << 23))
		return true;		/* not allocated */

	/* An architected register can be read. SYSL is an operation, not a read. */
	if (insn & HILPS_INSN_READS)
		return HILPS_SYS_OP0(sys) >= 2 && !hilps_is_impdef(sys);
	return !(insn & HILPS_INSN_128_BITS) && hilps_write_allowed(sys);
}

/* Few words are of the two classes that need a look, so a loop would be half of the work. */
static inline bool hilps_block_allowed(const u32 *words)
{
#pragma GCC unroll 16
	for (int i = 0; i < HILPS_SCAN_BLOCK; i++)
		if (!hilps_insn_allowed(words[i]))
			return false;
	return true;
}

/* The index of the first forbidden word, or @count. */
static inline u64 hilps_scan(const u32 *words, u64 count)
{
	u64 i = 0;

	while (count - i >= HILPS_SCAN_BLOCK && hilps_block_allowed(words + i))
		i += HILPS_SCAN_BLOCK;
	while (i < count && hilps_insn_allowed(words[i]))
		i++;
	return i;
}

#endif /* HILPS_SCAN_H */
