/* SPDX-License-Identifier: GPL-2.0-only */
/* What is particular to Linux's level. docs/other-software.md explains each name. */
#ifndef EL1_LEVEL_H
#define EL1_LEVEL_H

#include <hilps/boot.h>

/* Under VHE these names lead to EL2's registers. */
#define LEVEL_EL		1
#define OWN(name)		name##_el1
#define LEVEL_TAG		""

#define LEVEL_GATE		HILPS_GATE
#define LEVEL_INNER		HILPS_INNER_BASE
#define LEVEL_VECTORS		HILPS_VECTORS
#define LEVEL_NR_VECTORS	HILPS_NR_VECTORS
#define LEVEL_ROOT_ENTRIES	512

#define LEVEL_IS_SECURE		0
#define LEVEL_HAS_PROCESSES	1
#define LEVEL_HAS_GUESTS	0

#define LEVEL_TLBI_ALL		"tlbi vmalle1is"
#define LEVEL_TLBI_AGAIN	"tlbi vale1is, xzr"

#define level_allows(insn)	false

#endif /* EL1_LEVEL_H */
