/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks for registers that the inner domain guards. */
#ifndef __ASM_HILPS_DMA_H
#define __ASM_HILPS_DMA_H

#include <linux/types.h>

#include <asm/pgtable-types.h>

struct pt_regs;

#ifdef CONFIG_HILPS_DMA

/* Returns false if the range cannot be mapped. */
bool hilps_adjust_io_prot(phys_addr_t pa, size_t size, pgprot_t *prot);
bool __hilps_emulates_store(unsigned long address, unsigned long esr, struct pt_regs *regs);

#define hilps_emulates_store(address, esr, regs)	\
	(!user_mode(regs) && __hilps_emulates_store(address, esr, regs))

#else

#define hilps_adjust_io_prot(pa, size, prot)		true
#define hilps_emulates_store(address, esr, regs)	false

#endif

#endif /* __ASM_HILPS_DMA_H */
