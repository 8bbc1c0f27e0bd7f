// SPDX-License-Identifier: GPL-2.0-only
/* Bring the cores into the inner domain. */
#include "el1.h"

CHECK_OFFSET(struct el1_cpu, core.status, CPU_STATUS);
CHECK_OFFSET(struct el1_cpu, core.address, CPU_STATUS + 8);
CHECK_OFFSET(struct el1_cpu, zeroes, CPU_ZEROES);
CHECK_OFFSET(struct el1_cpu, outer_tcr, CPU_OUTER_TCR);
CHECK_OFFSET(struct el1_cpu, gate_exit, CPU_OUTER_TCR + 8);
CHECK_OFFSET(struct el1_cpu, has_ssbs, CPU_HAS_SSBS);
CHECK_OFFSET(struct context, regs.sp, CONTEXT_SP);
CHECK_OFFSET(struct context, regs.pstate, CONTEXT_PSTATE);
CHECK_OFFSET(struct context, esr, CONTEXT_ESR);
CHECK_OFFSET(struct context, fp.fpsr, CONTEXT_FPSR);
CHECK_OFFSET(struct context, fp.v, CONTEXT_V);
_Static_assert(CPU_OFFSET + sizeof(struct el1_cpu) <= HILPS_CPU_SIZE, "bad CPU area");

#define PFR1_SSBS(r)		(((r) >> 4) & 0xf)
#define MMFR0_ASID_16(r)	(((r) >> 4) & 0xf)

struct cpu_slot cpu_slots[CPU_HASH_SLOTS] __aligned(PAGE_SIZE);

struct cpu *hw_cpu(unsigned int index)
{
	return (struct cpu *)(HILPS_CPU_AREA(index) + CPU_OFFSET);
}

/* The other half of find_cpu in entry.S. */
static void add_cpu(unsigned int index)
{
	u64 key = boot.mpidr[index] | CPU_KEY_BITS;
	struct cpu_slot *slot = &cpu_slots[(u32)(key * CPU_HASH_FACTOR) >> CPU_HASH_SHIFT];

	while (slot->key)
		slot++;
	slot->key = key;
	slot->cpu = (struct el1_cpu *)hw_cpu(index);
}

static void probe_cpu(void)
{
	struct el1_cpu *cpu = this_el1_cpu;

	cpu->gate_exit = gate_exit_address;
	cpu->has_ssbs = PFR1_SSBS(read_sysreg(id_aa64pfr1_el1));
	cpu->asid_mask = MMFR0_ASID_16(read_sysreg(id_aa64mmfr0_el1)) ? 0xffff : 0xff;
}

void el1_boot(void)
{
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		add_cpu(i);
	probe_cpu();
	domain_init();
	hw_set_gate(boot.tcr, 0);
}

/* Returns where the core enters the kernel. */
u64 el1_cpu_started(enum hilps_start start)
{
	u64 tcr = read_sysreg(tcr_el1);

	/* It lacks a feature that the others share, and would never pass the vectors. */
	if (tcr != (boot.tcr ^ TCR_INNER_FLIP))
		hw_stop(tcr);

	probe_cpu();
	domain_cpu_started(start);
	return boot.cpu_start[start];
}
