// SPDX-License-Identifier: GPL-2.0-only
/* The probe in place of the TSP's arithmetic. */
#include "probe.h"
#include "tsp_private.h"

void *__wrap_tsp_smc_handler(u64 id, u64 x1, u64 x2)
{
	return set_smc_args(id, 0, probe(x1, x2), 0, 0, 0, 0, 0);
}
