/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef CORE_REGISTERS_H
#define CORE_REGISTERS_H

#include "base.h"

void registers_lock_down(void);
/* Load a root that this CPU already holds a reference to, or none if it is 0. */
void registers_drop_root(void);

/* set_register, for one that only some levels have. */
u64 set_level_register(u64 reg, u64 value, u64 a2);

#endif /* CORE_REGISTERS_H */
