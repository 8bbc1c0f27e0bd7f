/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PROTECT_H
#define PROTECT_H

#include <fcntl.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "common.h"
#include "pry.h"
#include "subject.h"

/* In the folder that the cases run in. */
#define PLAIN		"./plain"
#define PROTECTED	"./protected"

/* It runs twice. With @protected false it is the control, in which any attack must succeed. */
struct protect_case {
	const char *name;
	void (*run)(void);
	enum { BOTH, NO_CONTROL } runs;
};

/* Each ends with an empty row. */
extern const struct protect_case scene_cases[], secret_cases[], paging_cases[], tracer_cases[],
	start_cases[];

/* protect_puppet.c */
extern bool protected;

struct puppet {
	pid_t pid;
	int orders, answers;
	uint64_t seed;
	size_t size;
	struct greeting is;
};

pid_t launch(const char *program, char *const *args, int input, int output);
pid_t launch_subject(char *const *args, int input, int output);
int wait_for(pid_t pid);
struct puppet puppet_start(size_t pages);
void puppet_order(const struct puppet *puppet, enum order order);
int puppet_answer(const struct puppet *puppet);
int puppet_ask(const struct puppet *puppet, enum order order);
int puppet_wait(struct puppet *puppet);
void puppet_end(struct puppet *puppet);
void puppet_expect_stopped(struct puppet *puppet, const char *call, const char *rule);
int puppet_open(const struct puppet *puppet, const char *name, int flags);
uint64_t puppet_pfn(const struct puppet *puppet, size_t page);

/* protect_secrets.c */
long secrets_in_file(const char *path, int flags, uint64_t seed);
#define check_found(count)	check(protected ? (count) == 0 : (count) > 0)

#endif /* PROTECT_H */
