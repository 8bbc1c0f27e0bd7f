// SPDX-License-Identifier: GPL-2.0-only
/* Turn the kernel's writes to MMU registers into calls. */
#include "internal.h"

#include <linux/export.h>
#include <linux/percpu.h>
#include <linux/sizes.h>

#include <asm/cpufeature.h>
#include <asm/vectors.h>

/*
 * The gate has one outer TCR for all cores. These bits can differ from core to
 * core in Linux, so they stay clear until lock-down finds what all can take.
 */
#define TCR_FEATURES	(TCR_HA | TCR_HD | TCR_E0PD1 | TCR_NFD1)
#define MMFR1_HAFDBS	GENMASK(3, 0)

static u64 tcr_at_boot __ro_after_init;
static DEFINE_PER_CPU(u64, tcr_requested);

u64 __init hilps_boot_tcr(void)
{
	u64 tcr = read_sysreg(tcr_el1);

	tcr_at_boot = tcr;
	/* Without PAC it has no effect, and other cores may read it as 0. */
	if (!cpu_has_pac())
		tcr &= ~TCR_TBID1;
	return (tcr & ~(TCR_FEATURES | TCR_T1SZ_MASK)) | TCR_T1SZ(64 - HILPS_OUTER_T1SZ);
}

/* The bits of TCR_FEATURES that Linux would have set on this CPU. */
u64 hilps_local_tcr_features(void)
{
	u64 features = this_cpu_read(tcr_requested);

	if (read_cpuid(ID_AA64MMFR1_EL1) & MMFR1_HAFDBS)
		features |= tcr_at_boot & TCR_HA;
	if (system_supports_sve())
		features |= tcr_at_boot & TCR_NFD1;
	return features;
}

static u64 gate_vectors(u64 vbar)
{
	if (vbar == (u64)vectors)
		return HILPS_VECTORS(HILPS_VECTORS_PLAIN);

#ifdef CONFIG_MITIGATE_SPECTRE_BRANCH_HISTORY
	switch (vbar - (u64)__bp_harden_el1_vectors) {
	case SZ_2K * EL1_VECTOR_BHB_LOOP:
		return HILPS_VECTORS(HILPS_VECTORS_LOOP);
	case SZ_2K * EL1_VECTOR_BHB_FW:
		return HILPS_VECTORS(HILPS_VECTORS_FIRMWARE);
	case SZ_2K * EL1_VECTOR_BHB_CLEAR_INSN:
		return HILPS_VECTORS(HILPS_VECTORS_CLEARBHB);
	}
#endif
	return vbar;
}

/* Before the inner domain is there, Linux only switches the idmap on and off. */
static void __boot_text write_early(u32 encoding, u64 value)
{
	if (encoding == SYS_TTBR0_EL1)
		asm volatile("msr ttbr0_el1, %0" : : "r" (value));
	else if (encoding == SYS_TTBR1_EL1)
		asm volatile("msr ttbr1_el1, %0" : : "r" (value));
	else if (encoding == SYS_TCR_EL1)
		asm volatile("msr tcr_el1, %0" : : "r" (value));
	else
		panic("hilps: early write to system register %#x", encoding);
}

/* The write that enables PAC must not return through an address that it never signed. */
#define __no_pac	__attribute__((__target__("branch-protection=bti")))

void __no_pac hilps_write_sysreg(u32 encoding, u64 value)
{
	enum hilps_reg reg;

	if (!hilps_installed())
		return write_early(encoding, value);

	switch (encoding) {
	case SYS_SCTLR_EL1:
		reg = HILPS_REG_SCTLR;
		break;
	case SYS_MAIR_EL1:
		reg = HILPS_REG_MAIR;
		break;
	case SYS_VBAR_EL1:
		reg = HILPS_REG_VBAR;
		value = gate_vectors(value);
		break;
	case SYS_TCR_EL1:
		reg = HILPS_REG_TCR;
		this_cpu_or(tcr_requested, value & (TCR_HD | TCR_E0PD1));
		value = (value & ~TCR_FEATURES) | (read_sysreg(tcr_el1) & TCR_FEATURES);
		break;
	case SYS_TTBR0_EL1:
		if (value == __pa_symbol(reserved_pg_dir))
			return hilps_switch_mm(0, 0);
		reg = HILPS_REG_TTBR0;
		break;
	default:
		reg = HILPS_REG_TTBR1;
		break;
	}
	hilps_call(HILPS_CALL_SET_REGISTER, reg, value, 0);
}
EXPORT_SYMBOL(hilps_write_sysreg);

/* After a refusal the next task must not run on the previous one's tables. */
void hilps_switch_mm(phys_addr_t root, unsigned long asid)
{
	if (hilps_refused(hilps_call(HILPS_CALL_SWITCH_MM, root, asid, 0)))
		hilps_call(HILPS_CALL_SWITCH_MM, 0, 0, 0);
}

void hilps_reserve_asid(unsigned long *map)
{
	__set_bit(HILPS_INNER_ASID, map);
}
