/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * BL31's operations for QEMU's cores. The usual ones write IMPDEF registers and
 * clean caches by set and way, which an outer domain may not. Nor need it: BL1
 * has run the reset code on each core, and none ever loses power.
 */
#include <aem_generic.h>
#include <arch.h>
#include <asm_macros.S>
#include <cortex_a53.h>
#include <cortex_a57.h>
#include <cortex_a72.h>
#include <cpu_macros.S>
#include <qemu_max.h>

func nothing
	adr	x6, no_registers	// for a crash report
	ret
endfunc nothing

	.macro	core, name, midr
	.set	\name\()_errata_report, nothing
	.set	\name\()_cpu_reg_dump, nothing
	declare_cpu_ops \name, \midr, CPU_NO_RESET_FUNC, nothing
	.endm

	core	aem_generic, BASE_AEM_MIDR
	core	cortex_a53, CORTEX_A53_MIDR
	core	cortex_a57, CORTEX_A57_MIDR
	core	cortex_a72, CORTEX_A72_MIDR
	core	qemu_max, QEMU_MAX_MIDR

	.section .rodata.no_registers, "a"
no_registers:
	.asciz	""
