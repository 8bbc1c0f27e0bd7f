// SPDX-License-Identifier: GPL-2.0-only
/* The probe as the hypervisor's one HVC. */
#include "hypervisor.h"
#include "probe.h"

#define ESR_HVC		0x5a000000

void __wrap_trap(struct frame *frame)
{
	if (read_sysreg(esr_el2) == ESR_HVC)
		frame->x[1] = probe(frame->x[1], frame->x[2]);
	else
		__real_trap(frame);
}
