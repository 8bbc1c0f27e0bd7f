/* SPDX-License-Identifier: GPL-2.0-only */
/* EL3. */
#ifndef EL3_LEVEL_H
#define EL3_LEVEL_H

#include "../layout.h"

#define LEVEL_EL		3
#define OWN(name)		name##_el3
#define LEVEL_TAG		" level=el3"

#define LEVEL_IS_SECURE		1
#define LEVEL_HAS_GUESTS	0

#define LEVEL_TCR		TCR_ONE_RANGE
#define LEVEL_SCTLR		SCTLR_ONE_RANGE
#define LEVEL_TLBI_LOCAL	alle3
#define LEVEL_TLBI_ALL		"tlbi alle3is"
#define LEVEL_TLBI_AGAIN	"tlbi vale3is, xzr"

#endif /* EL3_LEVEL_H */
