/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ISOLATION_H
#define ISOLATION_H

#include "common.h"

struct user_case {
	const char *name;
	void (*run)(void);
};

/* devmem.c */
int open_devmem(void);

/* module.c */
struct dirent;

int module_load(struct dirent ***cases);
void module_unload(void);
void module_run(const char *name);

/* Each ends with an empty row. */
extern const struct user_case devmem_cases[], device_cases[], pac_cases[], sysfs_cases[];

#endif /* ISOLATION_H */
