/* SPDX-License-Identifier: GPL-2.0-only */
/* The start-up stub: the first code that runs in a protected process. */
#ifndef STUB_STUB_H
#define STUB_STUB_H

#include <asm/unistd.h>
#include <linux/errno.h>
#include <linux/mman.h>
#include <string.h>

#include "table.h"

#define __noreturn	__attribute__((__noreturn__))
#define MAX_ERRNO	4095

/* Without this, the compiler would look for addresses in a GOT. */
#pragma GCC visibility push(hidden)

/* Where the program and its interpreter have gone. */
struct layout {
	u64 headers;
	u64 entry;
	u64 interpreter;
	u64 first_instruction;
};

/* stub.lds. It is also the stub's only writable memory, but for the stack. */
extern struct table table;

/* entry.S */
long call_kernel(u64 a0, u64 a1, u64 a2, u64 a3, u64 a4, u64 a5, u64 number);
void hook(void);
__noreturn void enter(u64 *stack, u64 address);

/* main.c */
__noreturn void start(const struct hilps_start_registers *registers);

/* fail.c */
__noreturn void fail(const char *cause, long error);

/* load.c */
long reserve(u64 address, u64 size, u64 flags);
long protect(u64 address, u64 size, u64 protection);
long move_segment(struct segment *segment, u64 address, u64 protection);
u64 load(const struct object *object);

/* stack.c */
__noreturn void run(const struct hilps_start_registers *registers, const struct layout *layout);

/* files.c */
long serve(const u64 *x);

#pragma GCC visibility pop

static inline bool is_error(long result)
{
	return result < 0 && result >= -MAX_ERRNO;
}

static inline void *in_table(u64 at)
{
	return (void *)((u64)&table + at);
}

static inline struct object *object_at(u32 index)
{
	return (struct object *)in_table(table.objects.at) + index;
}

#endif /* STUB_STUB_H */
