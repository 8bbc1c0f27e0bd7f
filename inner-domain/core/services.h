/* SPDX-License-Identifier: GPL-2.0-only */
/* What the core tells the services. Their calls are in calls.h, like its own. */
#ifndef CORE_SERVICES_H
#define CORE_SERVICES_H

#include "domain.h"

void watch_init(void);
/* The call that has just ended on @cpu broke a rule. No lock is held. */
void watch_refusal(const struct cpu *cpu);

/* These two are called with no lock held. */
void dma_lock_down(void);
void dma_resume(void);
/* For a frame that is changing role. Once the first has said yes, the second is bounded. */
bool dma_can_revoke(phys_t pa);
void dma_revoke(phys_t pa, bool readers_too);

#endif /* CORE_SERVICES_H */
