/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that a security application may use. One is a file in apps/ that ends with
 * WATCH_APP(). It is part of the inner domain, and a bug in it is a bug in that.
 * It runs with interrupts off, on a small stack, and must trust nothing that it
 * is given. docs/applications.md goes through an example.
 */
#ifndef WATCH_APP_H
#define WATCH_APP_H

#include <hilps/watch.h>
#include <string.h>

struct watch_app {
	char name[HILPS_APP_NAME_SIZE];

	/*
	 * The acts that the kernel must report. Change it only in tell(). An
	 * application also sees the acts that others want, and those that they raise.
	 */
	struct hilps_filter wants;

	/* Returns a HILPS_VERDICT(); the strictest holds. Runs on many CPUs at once. */
	u32 (*judge)(const struct hilps_act *act);

	/* Answers a private copy of a message, in place. No judge() or tell() runs meanwhile. */
	enum hilps_answer (*tell)(struct hilps_message *message);
};

#define WATCH_APP(app)							\
	static struct watch_app *const app##_entry			\
	__attribute__((__used__, __section__("watch_apps"))) = &(app)

static inline void watch_want_syscall(struct hilps_filter *filter, unsigned int number)
{
	filter->syscalls[number / 64] |= 1ULL << number % 64;
}

/* Copy up to a page from a kernel address. Fails unless all of it is mapped, and outer RAM. */
bool watch_read(void *to, u64 address, size_t size);

/* Replace @digest by the BLAKE2b of @data, keyed with it. */
void watch_digest(u8 digest[HILPS_DIGEST_SIZE], const void *data, size_t size);

/* The rest is for tell() alone. */

/* Whether the kernel is still trusted. */
bool watch_booting(void);

/*
 * Have all applications judge an act of this one's, log it with @size bytes of
 * @data, and return whether it may go ahead. @verdict is the caller's own.
 */
bool watch_raise(const struct hilps_act *act, u32 verdict, const void *data, size_t size);

/* The kernel's read-only data: whether a range lies in it, and a store to it. */
bool watch_is_sealed(u64 address, size_t size);
bool watch_write_sealed(u64 address, const void *from, size_t size);

#endif /* WATCH_APP_H */
