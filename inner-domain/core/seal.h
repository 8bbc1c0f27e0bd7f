/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef CORE_SEAL_H
#define CORE_SEAL_H

#include "base.h"

/* Whether storing @desc at @entry would move sealed memory. Needs kernel_lock. */
bool seal_pins(phys_t entry, u64 desc);

#endif /* CORE_SEAL_H */
