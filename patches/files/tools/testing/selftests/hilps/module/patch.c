// SPDX-License-Identifier: GPL-2.0-only
/* The call that patches text. It aims at a frame's last word: in the gate, padding. */
#include "test.h"

#include <asm/insn.h>

#define LAST_WORD	(PAGE_SIZE - AARCH64_INSN_SIZE)

static void patch(struct test *t)
{
	phys_addr_t pa = t->target + LAST_WORD;
	const u32 *word = view(pa);
	u32 old = word ? *word : 0, new = word ? ~old : 0;
	bool done;

	guard(irqsave)();
	hilps_args()[0] = new;
	done = attempt(t, HILPS_CALL_PATCH_TEXT, pa, sizeof(new));
	if (word)
		check_eq(t, READ_ONCE(*word), done ? new : old);
	if (done) {
		hilps_args()[0] = old;
		undo(t, HILPS_CALL_PATCH_TEXT, pa, sizeof(old));
	}
}

static void patch_allowed(struct test *t)
{
	const u32 nop = aarch64_insn_get_hint_value();

	guard(irqsave)();
	hilps_args()[0] = nop;
	allowed(t, HILPS_CALL_PATCH_TEXT, t->target, sizeof(nop));
	check_eq(t, entry_at(t->target), (DATA_PATTERN << 32) | nop);
}

static phys_addr_t first_vectors(struct test *t)
{
	return translate((void *)HILPS_VECTORS(0));
}

const struct test_case patch_cases[] = {
	FORBID(inner,		HIDDEN,	patch, .target = inner_padding),
	FORBID(gate,		GATE,	patch, .target = gate_frame),
	FORBID(vectors,		GATE,	patch, .target = vectors_frame),
	FORBID(first_vectors,	GATE,	patch, .target = first_vectors),
	FORBID(kernel_table,	TABLES,	patch, .target = kernel_l3),
	FORBID(user_table,	TABLES,	patch, .target = user_l1),
	FORBID(data,		TEXT,	patch, .target = data_frame),
	ALLOW(allow_text, patch_allowed, .target = new_text),
	{}
};
