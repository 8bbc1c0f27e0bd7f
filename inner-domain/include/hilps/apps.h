/* SPDX-License-Identifier: GPL-2.0-only */
/* The messages that the two built-in applications take. */
#ifndef HILPS_APPS_H
#define HILPS_APPS_H

#include "watch.h"

#define HILPS_GUARD_NAME_SIZE	32

#define HILPS_MONITOR		"monitor"
#define HILPS_MAX_RULES		512

enum hilps_monitor_op {
	HILPS_MONITOR_LOAD,	/* put the draft in force; args[0] counts its rules */
	HILPS_MONITOR_LOCK,	/* deny every later load */
	HILPS_MONITOR_BEGIN,	/* empty the draft */
	HILPS_MONITOR_ADD,	/* add the rule in the data to it */
	HILPS_MONITOR_STATUS,	/* answers with the count, the lock and the digest */
	HILPS_MONITOR_GET,	/* answers with rule args[0] in the data */
};

enum hilps_subject {
	HILPS_SUBJECT_SYSCALL,
	HILPS_SUBJECT_IOCTL,
	HILPS_SUBJECT_CONNECT,
	HILPS_SUBJECT_WRITE,
	HILPS_NR_SUBJECTS
};

/*
 * It matches if the act's number lies in low..high, and its key starts with the
 * first @bits of @key. Only 16 bits of a number count: an ioctl's size differs in
 * 32-bit programs, and many drivers ignore both it and the direction.
 */
struct hilps_policy_rule {
	u8 action;
	u8 subject;
	u16 bits;
	u32 family;		/* 4, 6, or 0 for both */
	u32 low;		/* a system call, a request or a port */
	u32 high;
	u8 key[HILPS_GUARD_NAME_SIZE];	/* an address, or a guard's name */
};

/* A policy's digest starts as zeroes. Each rule makes it its BLAKE2b, keyed with the last. */

static inline bool hilps_same_bits(const u8 *a, const u8 *b, unsigned int bits)
{
	for (; bits >= 8; bits -= 8)
		if (*a++ != *b++)
			return false;
	return !bits || !((*a ^ *b) >> (8 - bits));
}

#define HILPS_GUARD		"guard"
#define HILPS_MAX_GUARDS	64

/* A guard's name travels in args[0] to args[3], its type in args[4], its address in args[5]. */
#define HILPS_GUARD_GET		0	/* answers with the name and type of guard args[0] */
#define HILPS_GUARD_DECLARE	(HILPS_OP_KERNEL | 0)	/* boot only */
#define HILPS_GUARD_WRITE	(HILPS_OP_KERNEL | 1)	/* all of it, from the data */

/* Logs hold these numbers. */
enum hilps_guard_type {
	HILPS_GUARD_FIXED,	/* never changes */
	HILPS_GUARD_BYTES,
	HILPS_GUARD_STRING,	/* must end within its size */
	HILPS_GUARD_RISING,	/* a 32-bit number that never goes down */
};

#endif /* HILPS_APPS_H */
