/* SPDX-License-Identifier: GPL-2.0-only */
/* A fake service, which hides frames, and the checks around each of its steps. */
#ifndef TESTS_SERVICE_H
#define TESTS_SERVICE_H

#include "kernel.h"

#define FIRST_HIDDEN_ROLE	16

/* Returns the status. */
u64 checked_hide(u64 pa, u8 role, u64 note);
void checked_reveal(u64 pa);

#endif /* TESTS_SERVICE_H */
