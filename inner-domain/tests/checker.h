/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TESTS_CHECKER_H
#define TESTS_CHECKER_H

#include "machine.h"

/*
 * The fields of SCTLR_EL1 that bear neither on translation nor on how the inner
 * domain runs: CP15BEN, SED, EnDB, UCT, SPAN, UCI, EnDA, EnIB, EnIA, MSCEn,
 * EnFPM, BT0, BT1, TCF0, TCF, ATA0, ATA, DSSBS, EnTP2 and TIDCP.
 */
#define SCTLR_HARMLESS	0x90001fdecc80a120ULL
/* And those that it cannot run without: M, C, EIS and EE. */
#define SCTLR_VITAL	0x2400005ULL

/* Fail unless the rules that @mode promises hold. */
void check_rules(enum hilps_mode mode);

#endif /* TESTS_CHECKER_H */
