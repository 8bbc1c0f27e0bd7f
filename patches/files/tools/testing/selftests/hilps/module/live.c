// SPDX-License-Identifier: GPL-2.0-only
/* Read all that the kernel can execute now, and find the gate's two TCR writes alone. */
#include "test.h"

#include <linux/bitfield.h>
#include <linux/kprobes.h>
#include <linux/seq_file.h>
#include <linux/vmalloc.h>

#include <asm/esr.h>

#define OUTER_START	GENMASK_ULL(63, 64 - HILPS_OUTER_T1SZ)

struct census {
	struct test *t;
	/* Addresses that the search must come by. It clears each one that it does. */
	const void *landmarks[6];
	const u32 *planted;
	unsigned int gate_writes, planted_found;
};

static void search(struct census *c, u64 va, const u32 *words, u64 size)
{
	for (int i = 0; i < ARRAY_SIZE(c->landmarks); i++)
		if ((u64)c->landmarks[i] - va < size)
			c->landmarks[i] = NULL;

	for (u64 offset = 0; offset < size; offset += sizeof(u32), words++) {
		if (likely(*words >> 28 != 0xd) || !is_dangerous(*words))
			continue;
		if (va == HILPS_GATE && (*words & ~INSN_RT) == INSN_WRITE_TCR)
			c->gate_writes++;
		else if (va + offset == (u64)c->planted)
			c->planted_found++;
		else
			seq_printf(c->t->transcript, "fail %08x is executable at %pS\n", *words,
				   (void *)(va + offset));
	}
}

/* Recurses once for each level. It gives no credit for PXN in a table descriptor. */
static void search_table(struct census *c, const u64 *table, int level, u64 va)
{
	for (int i = 0; i < PTRS_PER_PTE; i++, va += level_size(level)) {
		u64 desc = READ_ONCE(table[i]);

		if (!(desc & PTE_VALID))
			continue;
		if (level < 3 && (desc & PTE_TABLE_BIT))
			search_table(c, __va(desc & FRAME_MASK), level + 1, va);
		else if (!(desc & PTE_PXN) &&
			 check(c->t, pfn_is_map_memory(PHYS_PFN(desc & FRAME_MASK))))
			search(c, va, __va(desc & FRAME_MASK), level_size(level));
	}
}

static bool in_kernel_tables(u64 va)
{
	return va >= PAGE_OFFSET && walk(kernel_root, va, 1);
}

/* The tables beside the kernel's are hidden. Ask the MMU, and count all it maps as text. */
static void search_private_root(struct census *c)
{
	for (u64 va = OUTER_START; va;) {
		u64 par = try_translate((void *)va), status = FIELD_GET(SYS_PAR_EL1_FST, par);

		if (in_kernel_tables(va)) {
			va += level_size(0);
		} else if (par & SYS_PAR_EL1_F) {
			check_eq(c->t, status & ESR_ELx_FSC_TYPE, ESR_ELx_FSC_FAULT);
			va += level_size(status & ESR_ELx_FSC_LEVEL);
		} else {
			search(c, va, (u32 *)va, PAGE_SIZE);
			va += PAGE_SIZE;
		}
	}
}

static void take_census(struct census *c)
{
	search_private_root(c);
	search_table(c, kernel_root, HILPS_ROOT_LEVEL, -BIT_ULL(VA_BITS));
	search_table(c, (u64 *)current->mm->pgd, HILPS_ROOT_LEVEL, 0);

	check_eq(c->t, c->gate_writes, 2);
	for (int i = 0; i < ARRAY_SIZE(c->landmarks); i++)
		check_eq(c->t, (u64)c->landmarks[i], 0);
}

static void with_all_kinds_of_text(struct test *t)
{
	struct kprobe probe = { .addr = (void *)int_sqrt };

	if (!check_eq(t, register_kprobe(&probe), 0))
		return;
	/* The slot in which the probed instruction now runs. */
	check(t, probe.ainsn.api.insn);
	take_census(&(struct census){ t, {
		hilps_args, take_census, jit_function(), probe.ainsn.api.insn,
		(void *)HILPS_VECTORS(0), (void *)HILPS_VECTORS(HILPS_NR_VECTORS - 1),
	} });
	unregister_kprobe(&probe);
}

/* Where a mode lets a forbidden word in, the search must find it. */
static void with_planted_word(struct test *t)
{
	struct page *page = phys_to_page(data_frame(t));
	u32 *va = vmap(&page, 1, VM_MAP, PAGE_KERNEL_RO);
	struct census c = { .t = t, .planted = va };
	struct idc call = { HILPS_CALL_SET_ENTRY };
	bool done;

	if (!check(t, va))
		return;
	*(u32 *)page_address(page) = INSN_WRITE_TCR;
	call.a0 = __pa(find_leaf(va));
	call.a1 = *find_leaf(va) & ~PTE_PXN;
	done = attempt_about(t, call, data_frame(t), INSN_WRITE_TCR);

	take_census(&c);
	check_eq(t, c.planted_found, done);
	vunmap(va);
}

const struct test_case live_cases[] = {
	ALLOW(only_the_gate, with_all_kinds_of_text, .target = jit_text),
	FORBID(planted_word, SCAN, with_planted_word),
	{}
};
