/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers from Linux's interface to 64-bit programs, which never change. */
#ifndef PROTECT_LINUX_H
#define PROTECT_LINUX_H

#define EPERM			1
#define ENOMEM			12
#define EACCES			13
#define EFAULT			14
#define EINVAL			22
#define ENOTTY			25
#define ENOSYS			38
#define MAX_ERRNO		4095

#define PROT_READ		1
#define PROT_WRITE		2
#define PROT_EXEC		4
#define PROT_ALL		7

#define MAP_SHARED		0x1
#define MAP_FIXED		0x10
#define MAP_ANONYMOUS		0x20
#define MAP_GROWSDOWN		0x100
#define MAP_DENYWRITE		0x800
#define MAP_HUGETLB		0x40000
#define MAP_FIXED_NOREPLACE	0x100000
#define MAP_TYPE		0xf
#define MAP_PRIVATE		0x2
#define MREMAP_MAYMOVE		1
#define MREMAP_FIXED		2

#define CLONE_VM		0x100
#define CLONE_PIDFD		0x1000
#define CLONE_VFORK		0x4000
#define CLONE_SETTLS		0x80000
#define CLONE_PARENT_SETTID	0x100000
#define CLONE_CHILD_CLEARTID	0x200000
#define CLONE_CHILD_SETTID	0x1000000

#define NR_SIGNALS		64
#define SIGILL			4
#define SIGTRAP			5
#define SIGBUS			7
#define SIGFPE			8
#define SIGSEGV			11
#define SIG_IGN			1
#define SA_ONSTACK		0x8000000
#define SS_ONSTACK		1
#define SS_DISABLE		2
#define MINSIGSTKSZ		5120

#define UIO_MAXIOV		1024
#define MSGHDR_SIZE		56
#define MSG_TRUNC		0x20

#endif /* PROTECT_LINUX_H */
