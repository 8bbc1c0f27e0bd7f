// SPDX-License-Identifier: GPL-2.0-only
/*
 * A second opinion on instructions. The inner domain lists what is harmless.
 * This shares nothing with it, and lists what would get around the inner domain.
 */
#include "test.h"

#include <linux/bitfield.h>

#define OP0	GENMASK(20, 19)
#define OP1	GENMASK(18, 16)
#define CRN	GENMASK(15, 12)
#define CRM	GENMASK(11, 8)
#define OP2	GENMASK(7, 5)

static bool is_dangerous_el1_register(u32 crn, u32 crm, u32 op2)
{
	switch (crn) {
	case 1:		/* SCTLR, ACTLR, SCTLR2 */
		return crm == 0 && (op2 <= 1 || op2 == 3);
	case 2:		/* TTBR0, TTBR1, TCR, TCR2; the guarded control stack */
		return crm == 0 || crm == 5;
	case 9:		/* the profiling and trace buffers */
		return crm == 10 || crm == 11;
	case 10:	/* MAIR, AMAIR, PIR, POR */
		return crm == 2 || crm == 3;
	case 12:	/* VBAR, RMR */
		return crm == 0;
	default:
		return false;
	}
}

static bool is_dangerous_system(u32 insn)
{
	u32 op0 = FIELD_GET(OP0, insn), op1 = FIELD_GET(OP1, insn), op2 = FIELD_GET(OP2, insn);
	u32 crn = FIELD_GET(CRN, insn), crm = FIELD_GET(CRM, insn);
	bool reads = insn & BIT(21), pair = insn & BIT(22);

	if ((op0 == 1 || op0 == 3) && (crn == 11 || crn == 15))
		return true;		/* implementation defined */
	if (reads)
		return op0 == 1;	/* SYSL */
	if (pair)
		return true;		/* MSRR, SYSP */
	if (op0 == 1)			/* by set and way, with or without tags */
		return op1 == 0 && crn == 7 && (crm == 6 || crm == 10 || crm == 14) &&
		       (op2 == 2 || op2 == 4 || op2 == 6);
	if (op0 != 3)
		return false;
	if (op1 >= 4)			/* all of EL2 and EL3, but TPIDR_EL2 */
		return !(op1 == 4 && crn == 13 && crm == 0 && op2 == 2);
	return op1 == 0 && is_dangerous_el1_register(crn, crm, op2);
}

bool is_dangerous(u32 insn)
{
	switch (insn & 0xffe0001f) {
	case 0xd4000002:		/* HVC */
	case 0xd4000003:		/* SMC */
	case 0xd4400000:		/* HLT */
	case 0xd4a00001 ... 0xd4a00003:	/* DCPS */
		return true;
	default:
		return (insn & 0xff800000) == 0xd5000000 && is_dangerous_system(insn);
	}
}
