/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The hooks of the watch service, and guarded variables.
 *
 * Each hook is one no-op until some application wants to see acts.
 *
 * To guard a variable of the kernel image, of up to 256 bytes:
 *
 *	char helper_path[64] __hilps_guarded = "/sbin/helper";
 *	DECLARE_HILPS_GUARD(helper_path, STRING);
 *
 * and change it only with hilps_write_guarded(). A sysctl that uses proc_dostring()
 * or proc_dointvec_minmax() on all of it does so by itself.
 */
#ifndef _LINUX_HILPS_WATCH_H
#define _LINUX_HILPS_WATCH_H

#include <linux/build_bug.h>
#include <linux/string.h>

#ifdef CONFIG_HILPS_WATCH

#include <asm/hilps_watch.h>

#else

#define __hilps_cold
#define hilps_syscall_handler(handler)			(handler)
#define hilps_denies_syscall(regs)			false
#define hilps_denies_uring(opcode, fd)			false
#define hilps_denies_connect(address, size)		false
#define hilps_denies_send(sock, msg)			false

#define __hilps_guarded
#define DECLARE_HILPS_GUARD(variable, type)		static_assert(true)
#define hilps_is_guarded(variable)			false
#define hilps_write_sysctl(...)				0
#define hilps_write_line(...)				0

static inline int hilps_write_guarded(void *variable, const void *value, size_t size)
{
	memcpy(variable, value, size);
	return 0;
}

#endif
#endif /* _LINUX_HILPS_WATCH_H */
