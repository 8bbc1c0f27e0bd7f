/* SPDX-License-Identifier: GPL-2.0-only */
/* Stand-ins for single privileged instructions, which keep the other registers. */
#include <linux/linkage.h>

#include <asm/assembler.h>
#include <asm/hilps_call.h>

	.macro	transfer, op, base
	\op	x0, x1, [\base]
	transfer_from_x2 \op, \base
	.endm

	.macro	transfer_from_x2, op, base
	\op	x2, x3, [\base, #16]
	\op	x4, x5, [\base, #32]
	\op	x6, x7, [\base, #48]
	\op	x8, x9, [\base, #64]
	\op	x10, x11, [\base, #80]
	\op	x12, x13, [\base, #96]
	\op	x14, x15, [\base, #112]
	\op	x16, x17, [\base, #128]
	.endm

#define REGS_SIZE	(8 * HILPS_FIRMWARE_REGS)

	/* These run where C cannot, so only the counters would show a refusal. */
	.pushsection ".entry.text", "ax"
/* Corrupts only x0 and the flags. */
SYM_FUNC_START(__hilps_enable_ia)
	mrs	x0, sctlr_el1
	orr	x0, x0, SCTLR_ELx_ENIA
	b	__hilps_write_sctlr
SYM_FUNC_END(__hilps_enable_ia)

/* Write x0 to SCTLR_EL1. Corrupts only x0 and the flags. */
SYM_FUNC_START(__hilps_write_sctlr)
	sub	sp, sp, #REGS_SIZE
	stp	x1, lr, [sp]
	transfer_from_x2 stp, sp
	mov	x1, x0
	mov	x0, #__HILPS_REG_SCTLR
	mov	x8, #__HILPS_CALL_SET_REGISTER
	b	.Lcall
SYM_FUNC_END(__hilps_write_sctlr)

/* Call the Spectre workaround in w0 with w1. Corrupts only x0 and the flags. */
SYM_FUNC_START(__hilps_mitigate)
	sub	sp, sp, #REGS_SIZE
	stp	x1, lr, [sp]
	transfer_from_x2 stp, sp
	ldr_l	x2, hilps_conduit
	mov	x8, #__HILPS_CALL_MITIGATE

	/* EL0 may have trained the branch history, so predict from the return stack. */
.Lcall:	mov_q	x9, HILPS_GATE
	bl	1f
	b	2f
1:	ret	x9

2:	transfer_from_x2 ldp, sp
	ldp	x1, lr, [sp]
	add	sp, sp, #REGS_SIZE
	ret
SYM_FUNC_END(__hilps_mitigate)
	.popsection

	/* Like the instruction: x0-x17 are as the firmware left them, and all else stays. */
	.macro	firmware_call, conduit
	stp	x29, lr, [sp, #-48]!
	mov	x29, sp
	str	x18, [x29, #32]			// C may use it
	sub	sp, sp, #REGS_SIZE
	transfer stp, sp
	mrs	x0, nzcv
	save_and_disable_daif x1
	stp	x0, x1, [x29, #16]

	mov	x0, sp
	mov	x1, #\conduit
	mov	x2, lr
	bl	hilps_firmware_call

	ldp	x0, x1, [x29, #16]
	msr	nzcv, x0
	restore_irq x1
	transfer ldp, sp
	add	sp, sp, #REGS_SIZE
	ldr	x18, [x29, #32]
	ldp	x29, lr, [sp], #48
	ret
	.endm

	.pushsection ".noinstr.text", "ax"
SYM_FUNC_START(hilps_smc)
	firmware_call HILPS_CONDUIT_SMC
SYM_FUNC_END(hilps_smc)

SYM_FUNC_START(hilps_hvc)
	firmware_call HILPS_CONDUIT_HVC
SYM_FUNC_END(hilps_hvc)
	.popsection

	boot_text
/* void hilps_early_firmware_call(u64 *regs, u64 conduit) */
SYM_FUNC_START(hilps_early_firmware_call)
	stp	x19, lr, [sp, #-16]!
	mov	x19, x0
	cmp	x1, #HILPS_CONDUIT_HVC
	transfer ldp, x19
	b.eq	1f
	smc	#0
	b	2f
1:	hvc	#0
2:	transfer stp, x19
	ldp	x19, lr, [sp], #16
	ret
SYM_FUNC_END(hilps_early_firmware_call)
