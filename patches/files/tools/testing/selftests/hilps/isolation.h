/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ISOLATION_H
#define ISOLATION_H

#include <stdbool.h>
#include <stddef.h>

#include "../kselftest.h"

#define SYSFS	"/sys/kernel/hilps/"

struct user_case {
	const char *name;
	void (*run)(void);
};

/* isolation.c */
extern char mode[16];

__printf(1, 2) void fail(const char *format, ...);
void skip(const char *reason);
bool read_file(const char *path, char *text, size_t size);

#define check(condition)	\
	((condition) ? (void)0 : fail("%s:%d: %s is false", __FILE__, __LINE__, #condition))

/* evidence.c */
#define MAX_STATS	64

struct counter {
	char name[32];
	unsigned long long value;
};

struct stats {
	int count;
	int first_rule;
	struct counter lines[MAX_STATS];
};

void read_stats(struct stats *stats);
int find_stat(const struct stats *stats, const char *name);

bool evidence_init(void);
void evidence_begin(void);
void expect_report(const char *rule, const char *pattern);
void evidence_end(void);

/* module.c */
struct dirent;

int module_load(struct dirent ***cases);
void module_unload(void);
void module_run(const char *name);

/* Each ends with an empty row. */
extern const struct user_case devmem_cases[], pac_cases[], sysfs_cases[];

#endif /* ISOLATION_H */
