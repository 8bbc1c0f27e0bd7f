/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The BPF JIT ends an unprivileged filter with the firmware's Spectre-BHB
 * workaround, whose SMC or HVC the scan forbids. These words take its place.
 */
#ifndef __ASM_HILPS_JIT_H
#define __ASM_HILPS_JIT_H

#include <linux/types.h>

#define HILPS_JIT_WORDS	6

/* Takes the workaround's ID in w0. */
void __hilps_mitigate(void);

static inline bool hilps_jit_diverts(u32 insn)
{
	return IS_ENABLED(CONFIG_HILPS) && (insn == 0xd4000002 || insn == 0xd4000003);
}

/* They corrupt x10 and lr. The filter has trained the branch history, so there is no BLR. */
static inline u32 hilps_jit_word(int index)
{
	u64 target = (u64)__hilps_mitigate;
	const u32 words[HILPS_JIT_WORDS] = {
		0x9280000a | (u16)~target << 5,		/*	movn	x10, ... */
		0xf2a0000a | (u16)(target >> 16) << 5,	/*	movk	x10, ..., lsl #16 */
		0xf2c0000a | (u16)(target >> 32) << 5,	/*	movk	x10, ..., lsl #32 */
		0x94000002,				/*	bl	1f */
		0x14000002,				/*	b	2f */
		0xd65f0140,				/* 1:	ret	x10; 2: */
	};

	return words[index];
}

#endif /* __ASM_HILPS_JIT_H */
