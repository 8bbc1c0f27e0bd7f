/* SPDX-License-Identifier: GPL-2.0-only */
/* What the series calls. Each panics if the inner domain refuses. */
#ifndef HILPS_HOOKS_H
#define HILPS_HOOKS_H

#include <stdint.h>

void hilps_set_scr(uint64_t value);
void hilps_set_mdcr(uint64_t value);
void hilps_set_normal_sctlr_el1(uint64_t value);

/* Wait for CPU_ON in a slot of BL1's holding pen, but with the MMU on. */
void __attribute__((__noreturn__)) hilps_hold(volatile uint64_t *slot);

/* For the end of an image's boot. */
void hilps_finish_boot(void);

#define write_scr_el3		hilps_set_scr
#define write_mdcr_el3		hilps_set_mdcr

#endif /* HILPS_HOOKS_H */
