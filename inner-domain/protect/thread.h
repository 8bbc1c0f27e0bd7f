/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread of a protected process, and what its system call lets the kernel do. */
#ifndef PROTECT_THREAD_H
#define PROTECT_THREAD_H

#include "space.h"

#define NR_ARGS		6
#define MAX_GRANTS	8

enum grant_type {
	GRANT_NONE,
	GRANT_BYTES,
	GRANT_ACTION,		/* a struct sigaction, which must name no new handler */
	GRANT_CONTROL_SIZE,	/* a msg_controllen, which must not grow */
	GRANT_LENGTH,		/* a 32-bit word, which is written whole and cut to @size */
	GRANT_TID,		/* the same, but written once, and only above 0 */
	GRANT_FUTEX,		/* to read, until one exchange succeeds */
	GRANT_STRING,		/* @size is as far as it is known to go on */
	GRANT_STRINGS,		/* the same, for an array of pointers to them */
	GRANT_VECTOR,		/* the buffers of @size iovecs */
	/* These only describe arguments, and turn into the others. */
	GRANT_FDS,		/* a bit for each of the count */
	GRANT_SIZED,		/* the count is a pointer to a 32-bit size, which it grants too */
	GRANT_MESSAGE,
	GRANT_MASK_PAIR,	/* a pointer to a set of signals, and its size */
};

struct grant {
	u64 start, size;
	u8 type;
	u8 prot;
	u16 last;		/* of a vector: the index that was last used */
};

/* What one argument points at. */
struct pointer {
	u8 type;
	u8 prot;
	u8 arg;
	u8 count;		/* 1 + the argument that multiplies the size, or 0 */
	u16 size;
};

struct thread;

/* One may end the call with answer(). If it asks for a page or frames, it starts again. */
typedef u64 call_hook(struct thread *thread);
/* Returns the result for the process. */
typedef u64 result_hook(struct thread *thread, u64 result);

struct syscall {
	u8 known;
	u8 nr_args;		/* the kernel sees no others */
	u8 bound;		/* 1 + the argument that the result cannot exceed, or 0 */
	u8 only_fails;
	u8 may_decline;		/* the kernel may fail it in place of preparing it */
	struct pointer pointers[5];
	call_hook *enter;
	/* For a call that changes the mappings or the threads. */
	call_hook *prepare;
	result_hook *finish;
};

enum thread_state {
	THREAD_READY,
	THREAD_RUNNING,
	THREAD_NEW,		/* made by a clone, and has never run */
	THREAD_CALLING,		/* the kernel has the call, and the grants */
	THREAD_UNPREPARED,	/* then PREPARING, PREPARED with the grants, and FINISHING */
	THREAD_PREPARING,
	THREAD_PREPARED,
	THREAD_FINISHING,
	THREAD_ENDED,
};

struct thread {
	struct context context;
	struct space *space;
	u64 serial;
	enum thread_state state;
	bool unnamed;		/* its parent has yet to be given its ID */

	const struct syscall *call;
	u64 args[NR_ARGS];	/* as the kernel sees them */
	u64 max_result, max_control;
	unsigned int nr_grants;
	struct grant grants[MAX_GRANTS];
	struct grant string;	/* the last one that the kernel took from an array */
	struct {
		u64 handle, serial;
	} child;

	struct hilps_range altstack;
	u64 clear_tid;
	struct robust {
		u64 head;
		u64 node, next;	/* how far the kernel has come in its one walk */
	} robust;
};

static inline bool is_error(u64 result)
{
	return result >= (u64)-MAX_ERRNO;
}

/* End a call that the kernel has not seen. */
static inline u64 answer(struct thread *thread, u64 result)
{
	thread->context.regs.x[0] = result;
	return HILPS_SKIP;
}

static inline u64 fail(struct thread *thread, int error)
{
	return answer(thread, -error);
}

/* table.c */
const struct syscall *syscall_find(const u64 *x, int *error);

/* syscall.c */
u64 syscall_begin(struct thread *thread);
void syscall_end(struct thread *thread, u64 result);
u64 syscall_prepare(struct thread *thread);
u64 syscall_finish(struct thread *thread, u64 result);
call_hook enter_recvfrom, enter_recvmsg, enter_sendmmsg, enter_size_query, enter_getrandom;

/* grants.c */
void grant(struct thread *thread, enum grant_type type, u32 prot, u64 start, u64 size);
u64 grant_pointer(struct thread *thread, const struct pointer *pointer);

/* copy.c */
u64 copy_user(struct thread *thread, u64 va, u64 way, u64 size);

/* thread.c */
struct thread *thread_alloc(struct space *space);
u64 thread_end(struct thread *thread);
void thread_name_child(struct thread *thread);
call_hook enter_clone, prepare_clone, enter_exit, enter_tid_address, enter_robust_list;
result_hook finish_clone;

/* mappings.c */
call_hook prepare_mmap, prepare_munmap, prepare_mprotect, prepare_discard, prepare_brk;
call_hook enter_mremap, prepare_mremap;
result_hook finish_mmap, finish_munmap, finish_mprotect, finish_brk, finish_mremap;

/* signals.c */
call_hook enter_sigaction, enter_sigaltstack, enter_sigreturn;
bool signal_has_handler(const struct space *space, u64 number, u64 address);
u64 signal_deliver(struct thread *thread, u64 handler);

/* run.c */
u64 thread_resume(struct thread *thread, u64 result, u64 pc);
u64 thread_explain(struct thread *thread);

#endif /* PROTECT_THREAD_H */
