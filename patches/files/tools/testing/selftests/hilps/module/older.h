/* SPDX-License-Identifier: GPL-2.0-only */
/* What only the tests use, and an older kernel lacks. */
#ifndef HILPS_TEST_OLDER_H
#define HILPS_TEST_OLDER_H

#include <asm/hilps_compat.h>

#if HILPS_BEFORE_6_12
#define TCR_DS				BIT_ULL(59)
#define TCR2_EL1x_PIE			BIT(1)
#define FSC_FAULT_AT_LEVEL_MINUS_1	0x2b
#define esr_fsc_is_translation_fault(esr) ({					\
	unsigned long __fsc = (esr) & ESR_ELx_FSC;				\
										\
	(__fsc & ESR_ELx_FSC_TYPE) == ESR_ELx_FSC_FAULT || __fsc == FSC_FAULT_AT_LEVEL_MINUS_1; \
})
#endif

#if HILPS_BEFORE_6_1
#define __nocfi
#define ARM_SMCCC_1_3_SVE_HINT		BIT(16)
#define CONFIG_MODPROBE_PATH		"/sbin/modprobe"
#define HVC_FINALISE_EL2		3
#define SCTLR_EL1_EIS			BIT(22)
#define system_uses_hw_pan()		cpus_have_const_cap(ARM64_HAS_PAN)

/* Its own would forbid sleeping. For one task at a time. */
static cpumask_t saved_affinity __maybe_unused;
#define migrate_disable() do {							\
	cpumask_copy(&saved_affinity, current->cpus_ptr);			\
	set_cpus_allowed_ptr(current, cpumask_of(raw_smp_processor_id()));	\
} while (0)
#define migrate_enable()		set_cpus_allowed_ptr(current, &saved_affinity)

/* Only for 64 bits. */
#define __get_kernel_nofault(to, from, type, label) do {			\
	int __error = 0;							\
										\
	__get_user_asm("ldr", "ldr", "%x", *(to), from, __error, ARM64_HAS_UAO); \
	if (__error)								\
		goto label;							\
} while (0)

#define __put_kernel_nofault(to, from, type, label) do {			\
	int __error = 0;							\
										\
	__put_user_asm("str", "str", "%x", *(from), to, __error, ARM64_HAS_UAO); \
	if (__error)								\
		goto label;							\
} while (0)
#endif

#endif /* HILPS_TEST_OLDER_H */
