// SPDX-License-Identifier: GPL-2.0-only
/* The level's part in the "scan" rule. */
#include "ttbr0.h"

bool level_allows(u32 insn)
{
	for (const struct insn_range *range = level_insns; range->first; range++)
		if (insn >= range->first && insn <= range->last)
			return true;
	return false;
}
