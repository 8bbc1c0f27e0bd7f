/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's half of a 48-bit address space must leave room for the gate, and
 * for a range that it cannot name. It keeps the top 44 bits. User space, and so
 * VA_BITS, stays as it is.
 */
#ifndef __ASM_HILPS_MEMORY_H
#define __ASM_HILPS_MEMORY_H

#if defined(CONFIG_HILPS) && defined(CONFIG_ARM64_VA_BITS_48)
#define HILPS_CUT_VA_BITS	4
/* The next slot of the private root must stay empty: see HILPS_FORBIDDEN_SLOT. */
#define HILPS_VMALLOC_END	(-(UL(1) << 42))
#else
#define HILPS_CUT_VA_BITS	0
#endif

#endif /* __ASM_HILPS_MEMORY_H */
