/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the inner domain hands control to the kernel, and back from assembly. */
#include <linux/init.h>
#include <linux/linkage.h>

#include <asm/assembler.h>
#include <asm/hilps_call.h>
#include <asm/virt.h>

	.pushsection ".entry.text", "ax"
/*
 * The gate's vectors come here on an exception from EL1, with the TCR checked
 * and x30 in TPIDRRO_EL0. Those from EL0 go straight to the kernel's vectors,
 * which have the same convention for their own trampolines.
 */
SYM_CODE_START(hilps_vector_stubs)
	.irp	slot, 0, 1, 2, 3, 4, 5, 6, 7
	bti	j
	mrs	x30, tpidrro_el0
	msr	tpidrro_el0, xzr
	b	vectors + 128 * \slot
	.endr
SYM_CODE_END(hilps_vector_stubs)

/* Write x0 to SCTLR_EL1. Preserves x1-x30. */
SYM_FUNC_START(__hilps_write_sctlr)
	stp	x1, x2, [sp, #-144]!
	stp	x3, x4, [sp, #16]
	stp	x5, x6, [sp, #32]
	stp	x7, x8, [sp, #48]
	stp	x9, x10, [sp, #64]
	stp	x11, x12, [sp, #80]
	stp	x13, x14, [sp, #96]
	stp	x15, x16, [sp, #112]
	stp	x17, lr, [sp, #128]
	mov	x1, x0
	mov	x0, #__HILPS_REG_SCTLR
	mov	x8, #__HILPS_CALL_SET_REGISTER
	mov_q	x9, HILPS_GATE
	blr	x9
	ldp	x3, x4, [sp, #16]
	ldp	x5, x6, [sp, #32]
	ldp	x7, x8, [sp, #48]
	ldp	x9, x10, [sp, #64]
	ldp	x11, x12, [sp, #80]
	ldp	x13, x14, [sp, #96]
	ldp	x15, x16, [sp, #112]
	ldp	x17, lr, [sp, #128]
	ldp	x1, x2, [sp], #144
	ret
SYM_FUNC_END(__hilps_write_sctlr)
	.popsection

	.text
/*
 * A secondary core leaves the gate here, with its MMU on. What is left of
 * __cpu_setup() has no bearing on the inner domain.
 */
SYM_CODE_START(hilps_cpu_start)
	msr	cpacr_el1, xzr
	mov	x1, #1 << 12			// No access to the DCC from EL0
	msr	mdscr_el1, x1
	reset_pmuserenr_el0 x1
	reset_amuserenr_el0 x1
	isb
	mov	x20, #BOOT_CPU_MODE_EL1
	b	__secondary_switched
SYM_CODE_END(hilps_cpu_start)

	__INIT
/* void hilps_enter_blob(phys_addr_t entry), which CFI would not let C call. */
SYM_FUNC_START(hilps_enter_blob)
	br	x0
SYM_FUNC_END(hilps_enter_blob)
