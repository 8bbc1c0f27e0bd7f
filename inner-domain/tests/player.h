/* SPDX-License-Identifier: GPL-2.0-only */
/* Have a sealed module do one thing. An interrupt ends its run once it has. */
#ifndef TESTS_PLAYER_H
#define TESTS_PLAYER_H

#include "module.h"

/* The registers with which it last went on. */
extern struct context went_on;
/* Runs once, on the next CPU, while it does. */
extern void (*meanwhile)(void);

void boot_for_modules(void);

/* Each resumes the module, and returns the outcome. HILPS_AGAIN is success. */
u64 module_touch(struct module *module, u64 va, u64 *word, enum touch how);
/* Its registers are all secret, but for the results in x0, x1 and x9-x16: their own numbers. */
u64 module_svc(struct module *module, u64 number);

#endif /* TESTS_PLAYER_H */
