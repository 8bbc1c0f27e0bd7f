// SPDX-License-Identifier: GPL-2.0-only
/* Another CPU keeps changing a frame while it is scanned. Either side may win. */
#include "test.h"

#include <asm/esr.h>

#define ROUNDS	4

struct writer {
	struct bystander bystander;
	u64 *va;
	u64 word;
	bool started, stop;
	struct abort last;
};

static void store_clean(struct bystander *bystander)
{
	probe_store(container_of(bystander, struct writer, bystander)->va, INSN_NOP);
}

static void keep_storing(struct bystander *bystander)
{
	struct writer *w = container_of(bystander, struct writer, bystander);

	/* Pairs with the release in race_once(). */
	while (!smp_load_acquire(&w->stop)) {
		probe_store(w->va, w->word);
		probe_store(w->va, INSN_NOP);
		WRITE_ONCE(w->started, true);
	}
	w->last = probe_store(w->va, INSN_WRITE_TCR);
}

static bool race_once(struct test *t, u64 *va, u64 word)
{
	struct writer w = { .bystander = { store_clean, keep_storing }, .va = va, .word = word };
	u64 desc = data_frame(t) | KERNEL_RX | PTE_TYPE_PAGE;
	phys_addr_t entry = holder(HILPS_ROLE_KERNEL_L3);
	struct hilps_reply reply;

	if (!bystander_start(t, &w.bystander))
		return false;
	bystander_resume(&w.bystander);
	while (!READ_ONCE(w.started))
		cpu_relax();
	reply = hilps_call(HILPS_CALL_SET_ENTRY, entry, desc, 0);
	/* The writer's last store comes after the call. */
	smp_store_release(&w.stop, true);
	bystander_join(&w.bystander);

	if (reply.status) {
		check(t, protecting() && word == INSN_WRITE_TCR);
		expect_report(t, HILPS_CALL_SET_ENTRY, __pa(va), word, 0);
	}
	check_eq(t, entry_at(entry), hilps_refused(reply) ? 0 : desc);

	if (hilps_refused(reply) || !protecting()) {
		check_eq(t, READ_ONCE(*va), INSN_WRITE_TCR);
	} else {
		check_fault(t, w.last, va, ESR_ELx_FSC_PERM | ESR_ELx_WNR);
		check_eq(t, READ_ONCE(*va), reply.status ? word : INSN_NOP);
	}

	allowed(t, HILPS_CALL_SET_ENTRY, entry, 0);
	restore_data(t);
	WRITE_ONCE(*va, DATA_PATTERN);
	return true;
}

/* The scan is done with the first words long before it ends. */
static void race(struct test *t)
{
	u64 *words = __va(data_frame(t));

	for (int round = 0; round < ROUNDS; round++)
		if (!race_once(t, words + round, t->row->bits))
			break;
}

const struct test_case race_cases[] = {
	FORBID(during_scan,	SCAN, race, .bits = INSN_WRITE_TCR),
	/* Here the scan always wins, and only the last store is a forbidden word. */
	FORBID(after_scan,	SCAN, race, .bits = INSN_NOP),
	{}
};
