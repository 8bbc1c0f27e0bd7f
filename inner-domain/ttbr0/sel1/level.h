/* SPDX-License-Identifier: GPL-2.0-only */
/* Secure EL1, for a payload that lives in the lower range and runs nothing at EL0. */
#ifndef SEL1_LEVEL_H
#define SEL1_LEVEL_H

#include "../layout.h"

#define LEVEL_EL		1
#define OWN(name)		name##_el1
#define LEVEL_TAG		" level=sel1"

#define LEVEL_IS_SECURE		1
#define LEVEL_HAS_GUESTS	0

/* 40 bits of physical address. The upper range has a valid shape, but no walks. */
#define LEVEL_TCR		0x280990000
#define LEVEL_SCTLR		SCTLR_EL1_RES1
#define LEVEL_TLBI_LOCAL	vmalle1
#define LEVEL_TLBI_ALL		"tlbi vmalle1is"
#define LEVEL_TLBI_AGAIN	"tlbi vale1is, xzr"

#endif /* SEL1_LEVEL_H */
