/* SPDX-License-Identifier: GPL-2.0-only */
/* Sealed modules, or SCCs: the file, the address space, and the calls into and out of one. */
#ifndef HILPS_SCC_H
#define HILPS_SCC_H

#include "protect.h"

#define HILPS_SCC_MAX_ENTRIES	32
#define HILPS_SCC_MAX_PARAMS	8
#define HILPS_SCC_MAX_SIZE	HILPS_U64(0x4000000)	/* of a parameter, and of the stack */
#define HILPS_SCC_MAX_MESSAGE	4096
#define HILPS_SCC_PURPOSE	"hilps sealing"		/* derives the parent of all sealing keys */

/* The ways in which a parameter can go. It may be both in and out. */
#define HILPS_SCC_IN		1
#define HILPS_SCC_OUT		2
#define HILPS_SCC_SHARED	4

/*
 * The address space. The stack ends where the image starts, and zeroes follow the image.
 * The kernel fills the window with ordinary memory. All below that is private.
 */
#define HILPS_SCC_IMAGE		HILPS_U64(0x10000000)
#define HILPS_SCC_SLOT(n)	(HILPS_U64(0x40000000) + (n) * HILPS_SCC_MAX_SIZE)
#define HILPS_SCC_COPY(i)	HILPS_SCC_SLOT(i)	/* the module's own, of parameter @i */
#define HILPS_SCC_WINDOW	HILPS_SCC_SLOT(HILPS_SCC_MAX_PARAMS)
#define HILPS_SCC_EXCHANGE(i)	HILPS_SCC_SLOT(HILPS_SCC_MAX_PARAMS + (i))	/* in or out */
#define HILPS_SCC_SHARE(i)	HILPS_SCC_SLOT(2 * HILPS_SCC_MAX_PARAMS + (i))
#define HILPS_SCC_MESSAGE	HILPS_SCC_SLOT(3 * HILPS_SCC_MAX_PARAMS)
#define HILPS_SCC_WINDOW_END	(HILPS_SCC_MESSAGE + HILPS_SCC_MAX_MESSAGE)

/* The type of the ELF segment that lists these. */
#define HILPS_PT_ENTRIES	0x68696c70

/* This name, and the ID, end with a NUL. */
struct hilps_scc_entry {
	char name[24];
	u8 ways[HILPS_SCC_MAX_PARAMS];	/* 0 after the last parameter */
	u64 address;
};

/*
 * The file is a container of the kind HILPS_CONTAINER_MODULE, whose first page starts
 * with this. The container's signer is the developer's ID.
 */
struct hilps_scc_header {
	struct hilps_container container;
	struct hilps_manifest {
		char id[32];
		u32 data_page;		/* the image is writable from here on */
		u32 zero_pages;
		u32 stack_pages;
		u32 nr_entries;
		struct hilps_scc_entry entries[HILPS_SCC_MAX_ENTRIES];
	} manifest;
	u8 tag[HILPS_PAGE_TAG_SIZE];	/* as the container's, but of the manifest */
};

#define HILPS_MANIFEST_NONCE	(HILPS_HEADER_NONCE - 1)

/*
 * scc(handle | op, a, b) returns an enum hilps_outcome. Its frames come from
 * HILPS_GIVE_FRAME. @a is the address of a page, and @b a frame of ordinary memory.
 */
enum hilps_scc_op {
	HILPS_SCC_OPEN,		/* make a module for the header in the argument page */
	HILPS_SCC_LOAD,		/* bring in a page; its tag is there, unless it is new zeroes */
	HILPS_SCC_EVICT,	/* see below */
	HILPS_SCC_MAP,		/* put a frame in the window, or HILPS_NO_FRAME */
	HILPS_SCC_INVOKE,	/* run entry @a; the sizes of all parameters are there */
	HILPS_SCC_RESUME,	/* go on; after a call to the handler, with @a and @b */
	HILPS_SCC_END,
};

#define HILPS_NO_FRAME		(~HILPS_U64(0))

/*
 * An eviction gives:
 *
 * HILPS_AGAIN		The page has been used since the last try, and stays.
 * HILPS_SKIP		It has gone. It was clean, so the kernel's copy is still right.
 * HILPS_NEEDS_PAGE	It is dirty, and @b is HILPS_NO_FRAME.
 * HILPS_DONE		It has gone to @b, and its tag to the argument page.
 *
 * A run gives:
 *
 * HILPS_AGAIN		An interrupt is pending.
 * HILPS_NEEDS_PAGE	The value is the page to load.
 * HILPS_SYSCALL	HILPS_SVC_CALL; the argument page has its two.
 * HILPS_DONE		HILPS_SVC_RETURN; the argument page has its nine.
 * HILPS_TRAP		It has crashed, and can only be ended.
 */
#define HILPS_SCC_CALL_WORDS	2
#define HILPS_SCC_RETURN_WORDS	(1 + HILPS_SCC_MAX_PARAMS)

/*
 * Each invocation starts at the container's @entry, on an empty stack. It has the
 * address of the entry point in x0, its ways in x1, and the sizes in x2-x9.
 *
 * A module calls the inner domain with an SVC, and one of these in x8.
 */
enum hilps_svc {
	HILPS_SVC_RETURN,	/* the result in x0, the sizes of the outputs in x9-x16 */
	HILPS_SVC_CALL,		/* a request and a size in x0 and x1; a result and a size return */
	HILPS_SVC_RANDOM,	/* 32 bytes return in x0-x3 */
	HILPS_SVC_KEY,		/* the same, but they are the key to seal with */
};

#endif /* HILPS_SCC_H */
