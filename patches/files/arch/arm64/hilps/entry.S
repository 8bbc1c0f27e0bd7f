/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the inner domain hands control to the kernel. */
#include <linux/init.h>
#include <linux/linkage.h>

#include <asm/assembler.h>
#include <asm/hilps_compat.h>

	.pushsection ".entry.text", "ax"
/*
 * The gate's vectors come here on an exception from EL1, with the TCR checked
 * and x30 in TPIDRRO_EL0. Those from EL0 go straight to the kernel's vectors,
 * which have the same convention for their own trampolines.
 */
SYM_CODE_START(hilps_vector_stubs)
	.irp	slot, 0, 1, 2, 3, 4, 5, 6, 7
	hint	#36				// BTI j
	mrs	x30, tpidrro_el0
	msr	tpidrro_el0, xzr
	b	vectors + 128 * \slot
	.endr
SYM_CODE_END(hilps_vector_stubs)
	.popsection

	/* What is left of __cpu_setup() has no bearing on the inner domain. */
	.macro	reset_cpu
	reset_fp_and_tags
	mov	x1, #1 << 12			// No access to the DCC from EL0
	msr	mdscr_el1, x1
	reset_pmuserenr_el0 x1
	reset_amuserenr_el0 x1
	isb
	.endm

	.text
/* A core leaves the gate at one of these two, with its MMU on. */
SYM_CODE_START(hilps_cpu_start)
	reset_cpu
	ldr_l	w20, __boot_cpu_mode + 4, x20	// the mode that the boot CPU came in
	b	__secondary_switched
SYM_CODE_END(hilps_cpu_start)

#ifdef CONFIG_CPU_PM
SYM_CODE_START(hilps_cpu_resume)
	reset_cpu
	b	_cpu_resume
SYM_CODE_END(hilps_cpu_resume)
#endif

	__INIT
/* void hilps_enter_blob(phys_addr_t entry) */
SYM_FUNC_START(hilps_enter_blob)
	br	x0
SYM_FUNC_END(hilps_enter_blob)
