/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef WATCH_H
#define WATCH_H

#include <errno.h>
#include <netinet/in.h>

#include "common.h"

struct watch_case {
	const char *name;
	void (*run)(void);
};

/* Each ends with an empty row. */
extern const struct watch_case rule_cases[], compat_cases[], uring_cases[], guard_cases[],
	log_cases[], lock_cases[];

/* watch_ctl.c */
bool enforcing(void);
__printf(1, 2) bool try_policy(const char *format, ...);
#define policy(...)	check(try_policy(__VA_ARGS__))
const char *new_records(void);
unsigned long long next_record(void);
__printf(3, 4) void expect_record(const char *log, bool denied, const char *format, ...);

/* An act that a rule denies fails with EPERM, and only in enforce mode. */
#define error_of(call)		((call) < 0 ? errno : 0)
#define check_denied(error)	check(((error) == EPERM) == enforcing())
#define check_allowed(error)	check((error) != EPERM)

/* watch_rules.c */
union address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/* No test sends anything off this machine, and nothing listens on these. */
#define DENIED_PORT	47
#define OTHER_PORT	48

union address address_of(const char *text, int port);

#endif /* WATCH_H */
