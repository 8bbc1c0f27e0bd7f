// SPDX-License-Identifier: GPL-2.0-only
/* The probe as a service of BL31. */
#include <common/runtime_svc.h>

#include "probe.h"

static uintptr_t serve(u32 id, u_register_t x1, u_register_t x2, u_register_t x3,
		       u_register_t x4, void *cookie, void *context, u_register_t flags)
{
	u64 result = probe(x1, x2);

	SMC_RET2(context, 0, result);
}

DECLARE_RT_SVC(probe, OEN_SIP_START, OEN_SIP_END, SMC_TYPE_FAST, NULL, serve);
