/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef COMMON_H
#define COMMON_H

#include <stdbool.h>
#include <stddef.h>

#include "../kselftest.h"

/* An older kernel's lacks these. */
#ifndef __printf
#define __printf(text, first)	__attribute__((format(printf, text, first)))
#endif
#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#endif
#ifndef ksft_finished
#define ksft_finished()	ksft_exit(ksft_plan == ksft_get_pass_cnt() + ksft_get_xskip_cnt())
#endif

#define SYSFS	"/sys/kernel/hilps/"
#define DEBUGFS	"/sys/kernel/debug"

#define FORMAT(buffer, format) do {				\
	va_list args;						\
								\
	va_start(args, format);					\
	vsnprintf(buffer, sizeof(buffer), format, args);	\
	va_end(args);						\
} while (0)

/* common.c */
extern char mode[16];

/* The case that this thread is running, and what has become of it. */
extern __thread const char *current;
extern __thread bool failed;
extern __thread char skipped[128];

void begin_tests(void);
__printf(1, 2) void fail(const char *format, ...);
void skip(const char *reason);
__printf(1, 2) int shell(const char *format, ...);
bool read_file(const char *path, char *text, size_t size);
bool write_file(const char *path, const char *text);
unsigned long iomem_start(const char *pattern);
bool set_online(int cpu, bool online);
bool insert_module(const char *name, const char *options);
bool remove_module(const char *name);
bool mount_debugfs(void);

#define check(condition)	\
	((condition) ? (void)0 : fail("%s:%d: %s is false", __FILE__, __LINE__, #condition))

/* Print how the case went, and start afresh. The totals are static to each file. */
static inline void report(const char *name)
{
	if (failed || !*skipped) {
		ksft_test_result(!failed, "%s\n", name);
	} else {
		ksft_inc_xskip_cnt();
		printf("ok %d %s # SKIP %s\n", ksft_test_num(), name, skipped);
	}
	failed = false;
	skip("");
}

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
void expect_line(const char *pattern);
void expect_count(const char *rule);
void expect_report(const char *rule, const char *pattern);
void expect_reports(const char *rule, const char *pattern);
void evidence_end(void);

#endif /* COMMON_H */
