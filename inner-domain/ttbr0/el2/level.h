/* SPDX-License-Identifier: GPL-2.0-only */
/* EL2 without VHE. */
#ifndef EL2_LEVEL_H
#define EL2_LEVEL_H

#include "../layout.h"

#define LEVEL_EL		2
#define OWN(name)		name##_el2
#define LEVEL_TAG		" level=el2"

#define LEVEL_IS_SECURE		0
#define LEVEL_HAS_GUESTS	1

#define LEVEL_TCR		TCR_ONE_RANGE
#define LEVEL_SCTLR		SCTLR_ONE_RANGE
#define LEVEL_TLBI_LOCAL	alle2
#define LEVEL_TLBI_ALL		"tlbi alle2is; tlbi alle1is"
#define LEVEL_TLBI_AGAIN	"tlbi vale2is, xzr"

#endif /* EL2_LEVEL_H */
