/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the watch service, the kernel and the tools agree on: acts, messages and
 * the records of the log. Stored logs hold these layouts and numbers, so they
 * only ever gain new values.
 */
#ifndef HILPS_WATCH_H
#define HILPS_WATCH_H

#include "types.h"

/* System calls go by their 64-bit numbers. The last stands for all that have none. */
#define HILPS_NR_SYSCALLS	512
#define HILPS_SYSCALL_OTHER	(HILPS_NR_SYSCALLS - 1)
#define HILPS_SYSCALL_IOCTL	29

#define HILPS_APP_NAME_SIZE	8
#define HILPS_DATA_SIZE		256
#define HILPS_DIGEST_SIZE	16

/*
 *		number		detail		args
 *
 * SYSCALL	its number	the number or	its arguments
 *				opcode used
 * CONNECT	the port	4 or 6		the address; IPv4 as ::ffff:a.b.c.d
 * WRITE			guard type	the guard's name; the value is the data
 * POLICY	monitor op	rules		their digest
 * NOTE		whatever an application likes
 * START	key state	mode
 * REFUSAL					address and value; the rule is the data
 * LOST		1 for alerts			how many
 * MARK		key state	mode		challenge, all lost, still waiting
 *
 * The kernel can report only the first two.
 */
enum hilps_kind {
	HILPS_KIND_SYSCALL,
	HILPS_KIND_CONNECT,
	HILPS_KIND_WRITE,
	HILPS_KIND_POLICY,
	HILPS_KIND_NOTE,
	HILPS_KIND_START,
	HILPS_KIND_REFUSAL,
	HILPS_KIND_LOST,
	HILPS_KIND_MARK,
};

/* How the act was asked for, if not in the usual way. */
enum hilps_way {
	HILPS_WAY_DIRECT,
	HILPS_WAY_COMPAT,	/* by a 32-bit program */
	HILPS_WAY_URING,	/* through io_uring; of the arguments, only the file is known */
	HILPS_WAY_SEND,		/* an address that came with data */
};

struct hilps_process {
	u32 pid;
	u32 uid;
	char comm[16];
};

struct hilps_act {
	u8 kind;
	u8 way;
	u16 number;
	u32 detail;
	struct hilps_process by;
	u64 args[6];
};

enum hilps_action {
	HILPS_ACTION_ALLOW,
	HILPS_ACTION_LOG,
	HILPS_ACTION_DENY,
	HILPS_ACTION_AUDIT,	/* only in the log: audit mode let a denied act pass */
};

/* The stricter of two verdicts is the greater. @reason is the application's own. */
#define HILPS_VERDICT(action, reason)	((u32)(action) << 24 | (u16)(reason))
#define HILPS_VERDICT_ACTION(verdict)	((verdict) >> 24)
#define HILPS_VERDICT_REASON(verdict)	((verdict) & 0xffff)

/* The acts that some application wants. The kernel has a copy that it cannot write. */
struct hilps_filter {
	u64 syscalls[HILPS_NR_SYSCALLS / 64];
	u64 connect;
};

/* For one application, which answers in place. */
struct hilps_message {
	char app[HILPS_APP_NAME_SIZE];
	u32 op;
	u32 size;		/* of @data */
	struct hilps_process by;
	u64 args[6];
	u8 data[HILPS_DATA_SIZE];
};

/* The kernel passes on no such op from user space. */
#define HILPS_OP_KERNEL		0x80000000

enum hilps_answer {
	HILPS_ANSWER_DONE,
	HILPS_ANSWER_UNKNOWN,	/* no such application, op or object */
	HILPS_ANSWER_INVALID,
	HILPS_ANSWER_DENIED,
	HILPS_ANSWER_FULL,
};

struct hilps_entry {
	u64 time;		/* nanoseconds on the counter; in a ring, its ticks */
	u32 verdict;		/* in a ring, bits 23:16 number the application */
	u16 cpu;
	u16 size;		/* of the data that follows */
	struct hilps_act act;
};

#define HILPS_LOG_VERSION	1
#define HILPS_LOG_PURPOSE	"hilps log 1"
#define HILPS_TAG_SIZE		16

/*
 * @tag is BLAKE2b of the rest, up to the end of the data in use. Its key is the
 * 32-byte BLAKE2b of HILPS_LOG_PURPOSE under the device key. A mark has the next
 * number, but does not use it up.
 */
struct hilps_record {
	u8 tag[HILPS_TAG_SIZE];
	u8 previous[HILPS_TAG_SIZE];	/* zero in the first of a boot */
	u8 boot[16];			/* random */
	u64 sequence;
	char app[HILPS_APP_NAME_SIZE];	/* that gave the verdict */
	struct hilps_entry entry;
	u8 data[HILPS_DATA_SIZE];
};

static inline size_t hilps_record_size(const struct hilps_record *record)
{
	return offsetof(struct hilps_record, data) + record->entry.size;
}

/* Each CPU has a ring of @slots entries, and all share a quarter as many alerts. */
#define HILPS_RING_HEADER	64
#define HILPS_ALERT_SIZE	(sizeof(struct hilps_entry) + HILPS_DATA_SIZE)

static inline u64 hilps_rings_size(u64 nr_cpus, u64 slots)
{
	return nr_cpus * (HILPS_RING_HEADER + slots * sizeof(struct hilps_entry)) +
	       HILPS_RING_HEADER + slots / 4 * HILPS_ALERT_SIZE;
}

#endif /* HILPS_WATCH_H */
