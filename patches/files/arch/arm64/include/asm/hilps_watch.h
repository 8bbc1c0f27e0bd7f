/* SPDX-License-Identifier: GPL-2.0-only */
/* For <linux/hilps_watch.h>, which describes it. */
#ifndef __ASM_HILPS_WATCH_H
#define __ASM_HILPS_WATCH_H

#include <linux/cache.h>
#include <linux/init.h>
#include <linux/jump_label.h>
#include <linux/sysctl.h>

#include "../../hilps/inner-domain/include/hilps/apps.h"

struct msghdr;
struct pt_regs;
struct socket;

/* A branch in text, so that no write to data turns the hooks off. */
DECLARE_STATIC_KEY_FALSE(hilps_watching);
#define __hilps_if_watching(denied)	(static_branch_unlikely(&hilps_watching) && (denied))

long hilps_watched_syscall(const struct pt_regs *regs);
bool __hilps_denies_syscall(const struct pt_regs *regs);
bool __hilps_denies_uring(u8 opcode, int fd);
bool __hilps_denies_connect(const void *address, int size);
bool __hilps_denies_send(const struct socket *sock, const struct msghdr *msg);

/* These keep calls out of the usual path, which would else have more registers to save. */
#define __hilps_cold	noinline __cold
#define hilps_syscall_handler(handler) \
	(static_branch_unlikely(&hilps_watching) ? hilps_watched_syscall : (handler))

#define hilps_denies_syscall(regs)	__hilps_if_watching(__hilps_denies_syscall(regs))
#define hilps_denies_uring(opcode, fd)	__hilps_if_watching(__hilps_denies_uring(opcode, fd))
#define hilps_denies_connect(to, size)	__hilps_if_watching(__hilps_denies_connect(to, size))
#define hilps_denies_send(sock, msg)	__hilps_if_watching(__hilps_denies_send(sock, msg))

#define __hilps_guarded	__ro_after_init

/* @type is FIXED, BYTES, STRING or RISING: see enum hilps_guard_type. */
#define DECLARE_HILPS_GUARD(variable, type)					\
	static_assert(sizeof(variable) <= HILPS_DATA_SIZE &&			\
		      sizeof(#variable) <= HILPS_GUARD_NAME_SIZE);		\
	static int __init hilps_guard_##variable(void)				\
	{									\
		return hilps_declare_guard(#variable, &(variable),		\
					   sizeof(variable), HILPS_GUARD_##type); \
	}									\
	early_initcall(hilps_guard_##variable)

int hilps_declare_guard(const char *name, void *variable, size_t size, enum hilps_guard_type type);
bool hilps_is_guarded(const void *variable);
/* Replace all of it. Returns 0, -EPERM or -EINVAL. */
int hilps_write_guarded(void *variable, const void *value, size_t size);
/* The same, from a sysctl's handler or a sysfs attribute's store(), whose result they return. */
int hilps_write_sysctl(proc_handler *handler, const struct ctl_table *table, void *buffer,
		       size_t *length, loff_t *position);
ssize_t hilps_write_line(char *variable, size_t size, const char *line, size_t count);

#endif /* __ASM_HILPS_WATCH_H */
