/* SPDX-License-Identifier: GPL-2.0-only */
/* The handler of each call in <hilps/abi.h>. It returns the reply's result. */
#ifndef CORE_CALLS_H
#define CORE_CALLS_H

#include "base.h"

#define DECLARE_CALL(id, name)	u64 call_##name(u64 a0, u64 a1, u64 a2);
HILPS_CALLS(DECLARE_CALL)

#endif /* CORE_CALLS_H */
