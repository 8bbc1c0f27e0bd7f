// SPDX-License-Identifier: GPL-2.0-only
/* Report an io_uring request as each of the system calls whose job it can do. */
#include "watch.h"

#include <uapi/linux/io_uring.h>

#include <asm/unistd.h>

#define MAX_TWINS	3

/* A request that only concerns the ring has none. */
static const u16 twins[][MAX_TWINS] = {
	[IORING_OP_READV]		= { __NR_readv, __NR_preadv, __NR_preadv2 },
	[IORING_OP_WRITEV]		= { __NR_writev, __NR_pwritev, __NR_pwritev2 },
	[IORING_OP_FSYNC]		= { __NR_fsync, __NR_fdatasync },
	[IORING_OP_READ_FIXED]		= { __NR_read, __NR_pread64 },
	[IORING_OP_WRITE_FIXED]		= { __NR_write, __NR_pwrite64 },
	[IORING_OP_POLL_ADD]		= { __NR_ppoll },
	[IORING_OP_SYNC_FILE_RANGE]	= { __NR_sync_file_range },
	[IORING_OP_SENDMSG]		= { __NR_sendmsg },
	[IORING_OP_RECVMSG]		= { __NR_recvmsg },
	[IORING_OP_ACCEPT]		= { __NR_accept, __NR_accept4 },
	[IORING_OP_CONNECT]		= { __NR_connect },
	[IORING_OP_FALLOCATE]		= { __NR_fallocate },
	[IORING_OP_OPENAT]		= { __NR_openat },
	[IORING_OP_CLOSE]		= { __NR_close },
	[IORING_OP_STATX]		= { __NR_statx },
	[IORING_OP_READ]		= { __NR_read, __NR_pread64 },
	[IORING_OP_WRITE]		= { __NR_write, __NR_pwrite64 },
	[IORING_OP_FADVISE]		= { __NR_fadvise64 },
	[IORING_OP_MADVISE]		= { __NR_madvise },
	[IORING_OP_SEND]		= { __NR_sendto },
	[IORING_OP_RECV]		= { __NR_recvfrom },
	[IORING_OP_OPENAT2]		= { __NR_openat2 },
	[IORING_OP_EPOLL_CTL]		= { __NR_epoll_ctl },
	[IORING_OP_SPLICE]		= { __NR_splice },
	[IORING_OP_TEE]			= { __NR_tee },
	[IORING_OP_SHUTDOWN]		= { __NR_shutdown },
	[IORING_OP_RENAMEAT]		= { __NR_renameat, __NR_renameat2 },
	[IORING_OP_UNLINKAT]		= { __NR_unlinkat },
	[IORING_OP_MKDIRAT]		= { __NR_mkdirat },
	[IORING_OP_SYMLINKAT]		= { __NR_symlinkat },
	[IORING_OP_LINKAT]		= { __NR_linkat },
	[IORING_OP_FSETXATTR]		= { __NR_fsetxattr },
	[IORING_OP_SETXATTR]		= { __NR_setxattr },
	[IORING_OP_FGETXATTR]		= { __NR_fgetxattr },
	[IORING_OP_GETXATTR]		= { __NR_getxattr },
	[IORING_OP_SOCKET]		= { __NR_socket },
	[IORING_OP_URING_CMD]		= { __NR_ioctl, __NR_getsockopt, __NR_setsockopt },
	[IORING_OP_SEND_ZC]		= { __NR_sendto },
	[IORING_OP_SENDMSG_ZC]		= { __NR_sendmsg },
	[IORING_OP_READ_MULTISHOT]	= { __NR_read },
	[IORING_OP_WAITID]		= { __NR_waitid },
	[IORING_OP_FUTEX_WAIT]		= { __NR_futex, __NR_futex_wait },
	[IORING_OP_FUTEX_WAKE]		= { __NR_futex, __NR_futex_wake },
	[IORING_OP_FUTEX_WAITV]		= { __NR_futex_waitv },
	[IORING_OP_FTRUNCATE]		= { __NR_ftruncate },
	[IORING_OP_BIND]		= { __NR_bind },
	[IORING_OP_LISTEN]		= { __NR_listen },
};

static_assert(ARRAY_SIZE(twins) >= IORING_OP_LAST, "list the system calls of each new opcode");

static bool denies_twin(unsigned int number, u8 opcode, int fd)
{
	u64 *args;

	guard(irqsave)();
	args = hilps_begin_act(HILPS_KIND_SYSCALL, HILPS_WAY_URING, number, opcode);
	memset(args, 0, HILPS_ACT_ARGS_SIZE);
	args[0] = fd;
	return hilps_act_is_denied();
}

bool __hilps_denies_uring(u8 opcode, int fd)
{
	for (const u16 *twin = twins[opcode]; twin < twins[opcode] + MAX_TWINS && *twin; twin++)
		if (hilps_wants_syscall(*twin) && denies_twin(*twin, opcode, fd))
			return true;
	return false;
}
