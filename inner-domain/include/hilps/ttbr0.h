/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What differs from abi.h and boot.h at EL2, EL3 and secure EL1, where one
 * translation base maps both domains. docs/other-software.md has the reasons.
 */
#ifndef HILPS_TTBR0_H
#define HILPS_TTBR0_H

#include "boot.h"

#define HILPS_TTBR0_OUTER_T0SZ	19
#define HILPS_TTBR0_INNER_T0SZ	18

/* Slot 0 of the private root is the outer domain's level-1 table. Only these entries are used. */
#define HILPS_TTBR0_ROOT_ENTRIES 32
/* 16 KiB granules would read that table from here. */
#define HILPS_TTBR0_ROOT_ALIGN	0x4000

/* Slot 32: one page. The loader puts the address of hilps_landings in it. */
#define HILPS_TTBR0_GATE	HILPS_U64(0x100000000000)
#define HILPS_TTBR0_LANDINGS	0x7f8
#define HILPS_TTBR0_VECTORS	(HILPS_TTBR0_GATE + 0x800)

/* Slot 64, which is out of the outer range. */
#define HILPS_TTBR0_INNER	HILPS_U64(0x200000000000)
#define HILPS_TTBR0_CONSOLE	(HILPS_TTBR0_INNER + 0x100000)
#define HILPS_TTBR0_CPU_AREA(n)	(HILPS_TTBR0_INNER + 0x102000 + 2 * HILPS_CPU_SIZE * (n))
#define HILPS_TTBR0_WINDOW	(HILPS_TTBR0_INNER + HILPS_U64(0x4000000000))

#ifndef __ASSEMBLY__

/* More registers for set_register. At EL2, switch_mm loads VTTBR, with a VMID for the ASID. */
enum hilps_level_reg {
	HILPS_REG_MDCR = HILPS_NR_REGS,		/* EL2 and EL3 */
	HILPS_REG_HCR,				/* EL2 */
	HILPS_REG_SCR,				/* EL3 */
	HILPS_REG_NORMAL_SCTLR_EL1,		/* EL3 */
};

/* Always set: VM, SWIO, TSC, TIDCP. */
#define HILPS_HCR_FIXED		HILPS_U64(0x180003)
/* Always set: the normal world owns the profiling and trace buffers. */
#define HILPS_MDCR_EL3_FIXED	HILPS_U64(0x2002000)
/* How a core starts, in the secure world: RES1, SIF, RW. */
#define HILPS_SCR_SECURE	HILPS_U64(0x630)

/* Guests have this many address bits, and so a level-1 table for a root. */
#define HILPS_GUEST_BITS	39

#endif /* __ASSEMBLY__ */
#endif /* HILPS_TTBR0_H */
