/* SPDX-License-Identifier: GPL-2.0-only */
/* What the core tells the services. Their calls are in calls.h, like its own. */
#ifndef CORE_SERVICES_H
#define CORE_SERVICES_H

#include "domain.h"

void watch_init(void);
/* The call that has just ended on @cpu broke a rule. No lock is held. */
void watch_refusal(const struct cpu *cpu);

#endif /* CORE_SERVICES_H */
