/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The calls for protected processes. A space is the memory of one. It and each of
 * its threads have a handle, which is a multiple of 4,096.
 *
 * run(thread, result, pc)	If the thread is in a system call, end that with
 *				@result. Then run it until it needs the kernel.
 *				Or, unless @pc is 0, set it to enter that handler
 *				with the struct hilps_signal in the argument page.
 * copy_user(thread, address, HILPS_COPY(way, size))
 *				Copy between its memory and the argument page, as
 *				far as the page and the grant go. The value is the
 *				number of bytes. A string's grant ends at its NUL.
 * protect(handle | op, a, b)	See enum hilps_protect_op.
 *
 * Each returns an enum hilps_outcome in its low byte, and perhaps a value.
 */
#ifndef HILPS_PROTECT_H
#define HILPS_PROTECT_H

#include "abi.h"
#include "container.h"

#define HILPS_MAX_SPACES	4096
#define HILPS_MAX_REGIONS	2048	/* mappings in a space, after merging */
#define HILPS_MAX_COPY		(HILPS_FIRMWARE_ARGS * sizeof(u64))

/* As a result: make the system call again, after any handler. Linux has no such error. */
#define HILPS_RESTART		(-4095)

enum hilps_protect_op {
	HILPS_GIVE_FRAME,	/* take the frame at the handle for records */
	HILPS_TAKE_FRAME,	/* give one back, as the value; 0 if none is spare */
	HILPS_EXPOSE,		/* encrypt the frame at the handle, and give it back */
	HILPS_PUBLIC_KEY,	/* put the device's in the argument page */
	HILPS_OPEN,		/* make a space for the header in the argument page */
	/* For a space. */
	HILPS_START,		/* make its first thread; a struct hilps_start_layout is there */
	HILPS_MAP_PAGE,		/* use frame @b for the need @a; an image page has its tag there */
	HILPS_EVICT,		/* expose or unmap from @a to @b; the value is how far it got */
	HILPS_STOP_SPACE,	/* wipe its pages; no thread of it will resume */
	HILPS_END_SPACE,	/* the same, and free its records; it must have no threads */
	/* For a thread. */
	HILPS_PREPARE,		/* a clone's thread and space come in the argument page */
	HILPS_FINISH,		/* end a prepared call with the result @a, or decline it */
	HILPS_END_THREAD,
};

enum hilps_outcome_kind {
	HILPS_DONE,
	HILPS_FAILED,		/* with a refusal; for HILPS_OPEN, the value is the verdict */
	HILPS_AGAIN,		/* there is more to do, or an interrupt */
	HILPS_NEEDS_FRAMES,
	HILPS_NEEDS_PAGE,	/* the value is its address */
	HILPS_BAD_ADDRESS,	/* the same, but the process has no such right */
	HILPS_SYSCALL,		/* the value is its number, and the argument page has its six */
	HILPS_PREPARED_SYSCALL,	/* the same, but it needs HILPS_PREPARE and HILPS_FINISH */
	HILPS_SKIP,		/* the call is over already, or there is no such page */
	HILPS_UNKNOWN_SYSCALL,	/* the value is its number; it has failed already */
	HILPS_TRAP,		/* the value is the exception class */
};

/* A handle or a page's address is a value as it stands. A number is shifted. */
#define HILPS_OUTCOME(result)	((result) & 0xff)
#define HILPS_VALUE(result)	((result) & ~HILPS_U64(0xfff))
#define HILPS_NUMBER(result)	((result) >> 12)
#define HILPS_WITH_NUMBER(outcome, n)	((outcome) | (u64)(n) << 12)
/* Beside a page's address. */
#define HILPS_FOR_WRITE		0x100
#define HILPS_SHARED_PAGE	0x200
#define HILPS_COPY_PAGE		0x400	/* the frame is empty; HILPS_SKIP if nothing is copied */

enum hilps_copy_way {
	HILPS_COPY_FROM,
	HILPS_COPY_TO,
	HILPS_COPY_CMPXCHG,	/* two 32-bit words, old and new; the first gets what was there */
};

#define HILPS_COPY(way, size)	((u64)(way) << 32 | (size))

struct hilps_start_layout {
	u64 image;
	u64 stack;		/* it ends where the area starts */
	u64 brk;
	struct hilps_start_registers registers;
};

struct hilps_signal {
	struct hilps_siginfo {
		int number, error, code;
		u64 address;	/* of a fault; the inner domain fills it in */
		u64 rest[13];
	} info;
	u64 mask;		/* to restore; rt_sigreturn has it as argument 0 */
};

#endif /* HILPS_PROTECT_H */
