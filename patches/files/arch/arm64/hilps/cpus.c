// SPDX-License-Identifier: GPL-2.0-only
/* Tell the inner domain which cores there are, and how they come into the kernel. */
#include "internal.h"

#include <asm/cpu_ops.h>
#include <asm/cpufeature.h>
#include <asm/smp.h>
#include <asm/smp_plat.h>
#include <asm/suspend.h>
#include <asm/vectors.h>
#include <asm/virt.h>

struct hilps_el2_data {
	u64 cpu_entry;
	u64 vhe;
	struct arm64_ftr_override pfr0, pfr1, smfr0;
};

/* With any method but PSCI, a plain store to memory picks where a core starts. */
static void __init list_cpus(struct hilps_boot *boot)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (cpu && (cpu >= HILPS_MAX_CPUS || strcmp(get_cpu_ops(cpu)->name, "psci"))) {
			pr_err("CPU%u stays off: only %d CPUs, started by PSCI, are supported\n",
			       cpu, HILPS_MAX_CPUS);
			set_cpu_possible(cpu, false);
			continue;
		}
		while (boot->nr_cpus < cpu)
			boot->mpidr[boot->nr_cpus++] = INVALID_HWID;
		boot->mpidr[boot->nr_cpus++] = cpu_logical_map(cpu);
	}
}

/*
 * The kernel's vectors from EL0 start with a branch that trampolines skip, to
 * have x30 taken back from TPIDRRO_EL0.
 */
static void __init list_handlers(struct hilps_boot *boot)
{
	for (int table = 0; table < HILPS_NR_VECTORS; table++) {
		u64 *handlers = boot->handlers[table];

		for (int slot = 0; slot < 8; slot++)
			handlers[slot] = (u64)hilps_vector_stubs + slot * HILPS_VECTOR_STUB_SIZE;
		for (int slot = 8; slot < 16; slot++)
			handlers[slot] = (u64)vectors + slot * 128 + AARCH64_INSN_SIZE;
	}

	if (IS_ENABLED(CONFIG_MITIGATE_SPECTRE_BRANCH_HISTORY)) {
		u64 firmware = (u64)__bp_harden_el1_vectors + SZ_2K * EL1_VECTOR_BHB_FW;

		for (int slot = 8; slot < 16; slot++)
			boot->handlers[HILPS_VECTORS_FIRMWARE][slot] =
				firmware + slot * 128 + (slot < 12 ? AARCH64_INSN_SIZE : 0);
	}
}

void __init hilps_probe_cpus(void)
{
	struct hilps_boot *boot = &hilps_boot;

	list_cpus(boot);
	list_handlers(boot);

	boot->owns_el2 = __boot_cpu_mode[1] == BOOT_CPU_MODE_EL2;
	boot->kernel_start = __pa_symbol(secondary_entry);
	boot->cpu_start[HILPS_START_COLD] = (u64)hilps_cpu_start;
	if (IS_ENABLED(CONFIG_CPU_PM)) {
		boot->kernel_resume = __pa_symbol(cpu_resume);
		boot->cpu_start[HILPS_START_RESUME] = (u64)hilps_cpu_resume;
	}
}

/* Fill in the inner frame at which firmware starts every core. */
void __init hilps_load_el2_page(phys_addr_t page, phys_addr_t cpu_entry)
{
	struct hilps_el2_data *data = __va(page + (hilps_el2_data - hilps_el2_page));

	memcpy(__va(page), hilps_el2_page, PAGE_SIZE);
	*data = (struct hilps_el2_data){
		.cpu_entry = cpu_entry,
		.vhe = is_kernel_in_hyp_mode(),
		.pfr0 = id_aa64pfr0_override,
		.pfr1 = id_aa64pfr1_override,
		.smfr0 = id_aa64smfr0_override,
	};
	hilps_boot.firmware_entry = page + (hilps_el2_entry - hilps_el2_page);
}

/* The boot CPU's last use of the stub. Under VHE the gate's vectors replace it. */
void __init hilps_seal_hyp_stub(phys_addr_t page)
{
	if (hilps_boot.owns_el2 && !is_kernel_in_hyp_mode())
		__hyp_set_vectors(page);
}
