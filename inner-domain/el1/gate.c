// SPDX-License-Identifier: GPL-2.0-only
/* Fill in the operands that gate.S leaves open. */
#include "el1.h"

#define INSN_NOP	0xd503201f

u64 bhb_loop_count;

static void set_field(u32 *insn, unsigned int shift, unsigned int width, u64 value)
{
	u32 mask = GENMASK(shift + width - 1, shift);

	*insn = (*insn & ~mask) | ((value << shift) & mask);
}

static void set_mov(u32 *insn, unsigned int count, u64 value)
{
	for (unsigned int i = 0; i < count; i++)
		set_field(&insn[i], 5, 16, value >> (16 * i));
}

static void set_check(u32 *insn, u64 value)
{
	for (unsigned int i = 0; i < 3; i++) {
		set_field(&insn[3 * i], 10, 12, value >> (24 * i));
		set_field(&insn[3 * i + 1], 10, 12, value >> (24 * i + 12));
	}
}

static void fill_site(const struct gate_site *site, u64 bhb_loops)
{
	u32 *insn = window(boot.gate.start + site->offset);

	switch (site->kind) {
	case SITE_INNER_TCR:
		set_mov(insn, 4, boot.tcr ^ TCR_INNER_FLIP);
		break;
	case SITE_OUTER_TCR:
		set_mov(insn, 4, boot.tcr);
		break;
	case SITE_HANDLER:
		set_mov(insn, 4, boot.handlers[site->index / 16][site->index % 16]);
		break;
	case SITE_SHORT_HANDLER:
		set_mov(insn, 3, boot.handlers[site->index / 16][site->index % 16] ^ 0xffff);
		break;
	case SITE_OUTER_CHECK:
		set_check(insn, boot.tcr);
		break;
	case SITE_BHB_LOOPS:
		set_mov(insn, 1, bhb_loops ? bhb_loops : 1);
		break;
	case SITE_SKIP_FLUSH:
		for (unsigned int i = 0; i < 2 && boot.flush_on_exit; i++)
			insn[i] = INSN_NOP;
		break;
	}
}

/* No other core may be in the gate or take an exception meanwhile. */
void hw_set_gate(u64 tcr, u64 bhb_loops)
{
	bhb_loop_count = bhb_loops;
	boot.tcr = tcr;
	hw_flush_dcache(&boot.tcr, sizeof(boot.tcr));
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		((struct el1_cpu *)hw_cpu(i))->outer_tcr = tcr;

	for (const struct gate_site *site = gate_sites; site < gate_sites_end; site++)
		fill_site(site, bhb_loops);
	hw_flush_dcache(window(boot.gate.start), HILPS_GATE_SIZE);
	hw_flush_icaches();
}
