/* SPDX-License-Identifier: GPL-2.0-only */
/* A fake kernel's side of protected processes. Linux's constants are the host's. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#define _GNU_SOURCE
#include <errno.h>
#include <hilps/protect.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "../core/hw.h"
#include "../crypto/keys.h"
#include "test.h"

/* Each process has a page of text, one of data, a stack and the kernel's area. */
#define IMAGE		0x400000ULL
#define ENTRY		(IMAGE + 0x10)
#define SIGRETURN	(IMAGE + 0x20)
#define HANDLER		(IMAGE + 0x100)
#define HEAP		0x410000ULL
#define ARENA		0x420000ULL	/* free */
#define STACK		0x580000ULL
#define AREA		0x590000ULL

/* A word that starts with these six bytes is a secret. */
#define MARK(n)		(0xa7c3e1d5b9f2ULL | (u64)(n) << 48)
#define MARK_SIZE	6

/* Every shared page lies in the first. */
#define SHARED_FRAME	POOL(0)
#define NR_FRAMES	160

#define RW		(PROT_READ | PROT_WRITE)
#define ANONYMOUS	(MAP_PRIVATE | MAP_ANONYMOUS)
#define ESR_SVC		(0x15ULL << 26)

#define BROKE(rule)		(last_status == (HILPS_REFUSED | HILPS_RULE_##rule))
#define REFUSED(rule, outcome)	EXPECT(HILPS_OUTCOME(outcome) == HILPS_FAILED && BROKE(rule))

enum {
	NR_OPENAT = 56, NR_READ = 63, NR_WRITE, NR_READV, NR_WRITEV, NR_EXIT = 93,
	NR_SET_TID_ADDRESS = 96, NR_FUTEX = 98, NR_SET_ROBUST_LIST, NR_SIGALTSTACK = 132,
	NR_SIGACTION = 134, NR_SIGRETURN = 139, NR_GETPID = 172, NR_RECVMSG = 212, NR_BRK = 214,
	NR_MUNMAP, NR_MREMAP, NR_CLONE = 220, NR_EXECVE, NR_MMAP, NR_MPROTECT = 226,
	NR_MADVISE = 233, NR_ACCEPT = 202, NR_SENDMMSG = 269,
};

extern struct hilps_container container;
extern const struct hilps_start_layout usual_layout;
extern int on_cpu;
/* Of the last call, and what that has copied from a process. */
extern u64 last_status;
extern u8 copied[HILPS_MAX_COPY];

/* As <hilps/container.h> describes it. @key becomes that of the image. */
void sign_container(struct hilps_container *header, const char *signer, struct key *key);
void tag_data(u8 *tag, const void *data, size_t size, const struct key *key, u64 nonce);

void boot_for_processes(void);
/* All spaces must have ended. Takes the spare frames, and fails unless all are back. */
void unwind_processes(void);

/* Make one call, and fail if it lets a marked word out other than into @copied. */
u64 enter(u64 nr, u64 a0, u64 a1, u64 a2);
void check_no_marks(const void *start, u64 size);

bool is_visible(u64 pa);
/* Some visible frame, or 0. */
u64 free_frame(void);
/* Meet a need as Linux would. It may arise again. */
u64 supply_frame(void);
u64 supply_page(u64 space, u64 need);

/* The kernel keeps track of a page in a hidden frame, and saves it when it comes out. */
struct swap {
	u64 space, va, pa;
	u8 bytes[FRAME];
};

struct swap *swap_of(u64 space, u64 va);
/* For a fork or a move. */
void swap_copy(u64 to, u64 to_va, u64 from, u64 va, u64 size);

static inline u64 *arguments(void)
{
	return ram_at(ARG_PAGES + on_cpu * FRAME);
}

static inline u64 protect_op(u64 handle, u64 op, u64 a, u64 b)
{
	return enter(HILPS_CALL_PROTECT, handle | op, a, b);
}

#endif /* TESTS_PROCESS_H */
