/* SPDX-License-Identifier: GPL-2.0-only */
/* What the assembly and the C of every level share. */
#ifndef ARM64_OFFSETS_H
#define ARM64_OFFSETS_H

#include <hilps/boot.h>

/* struct hilps_boot */
#define BOOT_TCR		0
#define BOOT_MAIR		8
#define BOOT_SCTLR		16
#define BOOT_ROOT		24
#define BOOT_EMPTY_ROOT		32
#define BOOT_IDMAP_ROOT		40

/* Set in an MPIDR to make a key for a look-up, so that none is 0. */
#define CPU_KEY_BITS		0xff000000

#ifndef __ASSEMBLY__

#define CHECK_OFFSET(type, field, offset) \
	_Static_assert(offsetof(type, field) == (offset), "entry.S is out of step")

CHECK_OFFSET(struct hilps_boot, tcr, BOOT_TCR);
CHECK_OFFSET(struct hilps_boot, mair, BOOT_MAIR);
CHECK_OFFSET(struct hilps_boot, sctlr, BOOT_SCTLR);
CHECK_OFFSET(struct hilps_boot, root, BOOT_ROOT);
CHECK_OFFSET(struct hilps_boot, empty_root, BOOT_EMPTY_ROOT);
CHECK_OFFSET(struct hilps_boot, idmap_root, BOOT_IDMAP_ROOT);

#endif /* __ASSEMBLY__ */
#endif /* ARM64_OFFSETS_H */
