// SPDX-License-Identifier: GPL-2.0-only
/* Bit patterns from the A64 encoding tables, where the scan has ranges of operands. */
#include "frameset.h"
#include "words.h"

struct pattern {
	u32 mask;
	u32 value;
};

static const struct pattern dangerous[] = {
	{ 0xffe0001e, 0xd4000002 },	/* HVC, SMC */
	{ 0xffe0001f, 0xd4400000 },	/* HLT */
	{ 0xffe0001c, 0xd4a00000 },	/* DCPS */
	{ 0xffffffc0, 0xd5181000 },	/* SCTLR, ACTLR */
	{ 0xffffffe0, 0xd5181060 },	/* SCTLR2 */
	{ 0xffffff00, 0xd5182000 },	/* TTBR0, TTBR1, TCR, TCR2 */
	{ 0xffffff00, 0xd5182500 },	/* guarded control stack */
	{ 0xfffffe00, 0xd5189a00 },	/* SPE and TRBE buffers */
	{ 0xfffff000, 0xd518a000 },	/* MAIR, AMAIR, PIR, POR, LORegions, MPAM */
	{ 0xffffff00, 0xd518c000 },	/* VBAR, RMR */
	{ 0xfff40000, 0xd5140000 },	/* a write to a register of EL2, EL12, EL02 or EL3 */
	{ 0xfffc0000, 0xd50c0000 },	/* an operation of EL2 or EL3 */
	{ 0xfffff3e0, 0xd5087240 },	/* DC ISW, CSW, CISW */
	{ 0xfffff3a0, 0xd5087280 },	/* the same for tags */
	{ 0xff88b000, 0xd508b000 },	/* any IMPLEMENTATION DEFINED access or operation */
	{ 0xffe00000, 0xd5400000 },	/* MSRR, SYSP */
};

/* Linux needs these. They win over the table above. */
static const struct pattern harmless[] = {
	{ 0xffe0001f, 0xd4000001 },	/* SVC */
	{ 0xffe0001f, 0xd4200000 },	/* BRK */
	{ 0xffffe01f, 0xd503201f },	/* hints, barriers */
	{ 0xfffff0df, 0xd50340df },	/* DAIFSet, DAIFClr */
	{ 0xfffffeff, 0xd500409f },	/* PAN */
	{ 0xfffff000, 0xd5088000 },	/* TLBI */
	{ 0xffffffe0, 0xd5087100 },	/* IC IALLUIS */
	{ 0xffffffe0, 0xd5087620 },	/* DC IVAC */
	{ 0xffffff80, 0xd5087800 },	/* AT S1E1R and its kin */
	{ 0xfffff0e0, 0xd50b7020 },	/* DC ZVA, CVAC, CVAU, CIVAC, IC IVAU */
	{ 0xffffffe0, 0xd5100240 },	/* MDSCR */
	{ 0xffffffe0, 0xd5181040 },	/* CPACR */
	{ 0xffffff80, 0xd5182100 },	/* PAC instruction keys */
	{ 0xffffffc0, 0xd5184000 },	/* SPSR, ELR */
	{ 0xffffffe0, 0xd5184100 },	/* SP_EL0 */
	{ 0xffffffe0, 0xd5184600 },	/* ICC_PMR */
	{ 0xffffffe0, 0xd518cc20 },	/* ICC_EOIR1 */
	{ 0xffffffe0, 0xd518d080 },	/* TPIDR_EL1 */
	{ 0xffffffe0, 0xd51cd040 },	/* TPIDR_EL2 */
	{ 0xffffffc0, 0xd51bd040 },	/* TPIDR_EL0, TPIDRRO_EL0 */
	{ 0xfffffe00, 0xd51be200 },	/* timers */
	{ 0xfff08000, 0xd5300000 },	/* a read, with CRn below 8 */
	{ 0xfff0e000, 0xd530c000 },	/* a read, with CRn 12 or 13 */
};

static bool matches(u32 word, const struct pattern *patterns, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		if ((word & patterns[i].mask) == patterns[i].value)
			return true;
	return false;
}

bool word_is_harmless(u32 word)
{
	return (word >> 24 != 0xd4 && word >> 24 != 0xd5) ||
	       matches(word, harmless, COUNT(harmless));
}

bool word_is_dangerous(u32 word)
{
	return !word_is_harmless(word) && matches(word, dangerous, COUNT(dangerous));
}
