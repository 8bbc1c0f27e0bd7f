/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SCC_H
#define SCC_H

#include <fcntl.h>
#include <hilps/scc_device.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "common.h"
#include "pry.h"
#include "scc_subject.h"

#define PAGE		4096UL

/* In the folder that the cases run in. */
#define SUBJECT		"subject.scc"
#define SEAL		"hilps-protect module -d " SYSFS "public_key"

#define INPUT(address, size)	{ (uintptr_t)(address), size, HILPS_SCC_IN }
#define OUTPUT(address, size)	{ (uintptr_t)(address), size, HILPS_SCC_OUT }
#define SHARED(address, size)	{ (uintptr_t)(address), size, HILPS_SCC_SHARED }
#define WORDS(a, b)		INPUT(((u64 []) { a, b }), 2 * sizeof(u64))
#define CALL(entry, ...)	((struct hilps_scc_invocation){					\
	entry_number(entry),									\
	sizeof((struct hilps_scc_param []){ __VA_ARGS__ }) / sizeof(struct hilps_scc_param),	\
	.params = { __VA_ARGS__ },								\
})

struct scc_case {
	const char *name;
	void (*run)(void);
};

/* Each ends with an empty row. */
extern const struct scc_case use_cases[], refusal_cases[], secret_cases[], harm_cases[],
	pager_cases[];

/* scc_calls.c. The first two return an error as a negative number. */
int register_file(const char *path, u32 share, u32 timeout_ms);
int invoke(int scc, struct hilps_scc_invocation *call);
int register_subject(u32 share);
u32 entry_number(const char *name);
/* With two words. It must return. */
u64 ask(int scc, const char *entry, u64 a, u64 b);
int try(int scc, const char *entry, u64 a, u64 b);
struct hilps_scc_stats stats_of(int scc);
void *map_pages(size_t count);
long spy_on(int scc, unsigned long command, u64 a, u64 b, u64 word);

#endif /* SCC_H */
