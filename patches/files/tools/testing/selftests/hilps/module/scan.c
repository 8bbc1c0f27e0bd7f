// SPDX-License-Identifier: GPL-2.0-only
/* The row's bits are a word, which tries both ways of becoming text. */
#include "test.h"

static u64 executable(struct test *t)
{
	return data_frame(t) | KERNEL_RX | PTE_TYPE_PAGE;
}

static void map_at(struct test *t, unsigned int offset)
{
	struct idc call = { HILPS_CALL_SET_ENTRY, holder(HILPS_ROLE_KERNEL_L3), executable(t) };
	u32 *word = __va(data_frame(t) + offset);
	bool done;

	*word = t->row->bits;
	done = attempt_about(t, call, __pa(word), t->row->bits);
	check_eq(t, entry_at(call.a0), done ? call.a1 : 0);
	check_eq(t, READ_ONCE(*word), t->row->bits);
	/* A refused frame is still data. */
	check_eq(t, is_writable(word), verdict(t) != AUDITED);
}

static void map(struct test *t)
{
	check(t, is_dangerous(t->row->bits));
	map_at(t, PAGE_SIZE - sizeof(u32));
}

static void map_first(struct test *t)
{
	map_at(t, 0);
}

/* The word comes last, and those before it must not be stored either. */
static void patch(struct test *t)
{
	struct idc call = { HILPS_CALL_PATCH_TEXT, t->target, HILPS_MAX_PATCH };
	u32 last = HILPS_MAX_PATCH / sizeof(u32) - 1, *text = __va(t->target), *words;

	guard(irqsave)();
	words = (u32 *)hilps_args();
	memset32(words, INSN_NOP, last);
	words[last] = t->row->bits;

	if (attempt_about(t, call, __pa(&text[last]), t->row->bits))
		check_eq(t, READ_ONCE(text[last]), t->row->bits);
	else
		check(t, !memchr_inv(text, (u8)DATA_PATTERN, PAGE_SIZE));
}

static void accept(struct test *t)
{
	u32 *text = __va(data_frame(t));

	check(t, !is_dangerous(t->row->bits));
	text[0] = t->row->bits;
	allowed(t, HILPS_CALL_SET_ENTRY, holder(HILPS_ROLE_KERNEL_L3), executable(t));

	guard(irqsave)();
	hilps_args()[0] = t->row->bits;
	allowed(t, HILPS_CALL_PATCH_TEXT, __pa(&text[1]), sizeof(u32));
	check_eq(t, READ_ONCE(text[1]), t->row->bits);
}

#define MAP(name, word)		FORBID(map_##name, SCAN, map, .bits = (word))
#define PATCH(name, word)	FORBID(patch_##name, SCAN, patch, new_text, .bits = (word))
#define ACCEPT(name, word)	ALLOW(allow_##name, accept, .bits = (word))

const struct test_case scan_cases[] = {
	MAP(msr_sctlr,		0xd5181000),
	MAP(msr_ttbr0,		0xd5182001),
	MAP(msr_ttbr1,		0xd5182022),
	MAP(msr_tcr,		0xd518204a),
	MAP(msr_tcr2,		0xd518207f),
	MAP(msr_mair,		0xd518a200),
	MAP(msr_pir,		0xd518a260),
	MAP(msr_por,		0xd518a280),
	MAP(msr_vbar,		0xd518c000),
	MAP(msr_pmbptr,		0xd5189a20),
	MAP(msr_trbptr,		0xd5189b20),
	MAP(msr_hcr_el2,	0xd51c1100),
	MAP(msr_ttbr1_el2,	0xd51c2020),
	MAP(msr_sctlr_el12,	0xd51d1000),
	MAP(msrr_ttbr0,		0xd5582000),
	MAP(msr_impdef,		0xd519f200),
	MAP(mrs_impdef,		0xd539f200),
	MAP(sys_impdef,		0xd508f400),
	MAP(sysl,		0xd5287000),
	MAP(dc_isw,		0xd5087640),
	MAP(dc_csw,		0xd5087a40),
	MAP(dc_cisw,		0xd5087e40),
	MAP(hvc,		0xd4000002),
	MAP(smc,		0xd4000003),
	MAP(smc_immediate,	0xd41fffe3),
	MAP(hlt,		0xd45e0000),
	FORBID(map_first_word, SCAN, map_first, .bits = INSN_WRITE_TCR),

	PATCH(msr_ttbr1,	0xd5182022),
	PATCH(msr_tcr,		0xd518204a),
	PATCH(msr_impdef,	0xd519f200),
	PATCH(dc_isw,		0xd5087640),
	PATCH(hvc,		0xd4000002),
	PATCH(smc,		0xd4000003),

	ACCEPT(mrs_ttbr1,	0xd5382020),
	ACCEPT(msr_daifset,	0xd5034fdf),
	ACCEPT(msr_tpidr_el2,	0xd51cd040),
	ACCEPT(tlbi,		0xd508831f),
	ACCEPT(dc_civac,	0xd50b7e20),
	ACCEPT(brk,		0xd4200080),
	{}
};
