// SPDX-License-Identifier: GPL-2.0-only
/* The rules, through io_uring. */
#include <fcntl.h>
#include <linux/io_uring.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "watch.h"

#define MAP_SIZE	4096
/* By number, for older headers */
#define URING_CMD	46

static void *map_ring(int ring, off_t offset)
{
	return mmap(NULL, MAP_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, ring, offset);
}

/* Returns the error of one request, on a ring of its own. */
static int request_error(struct io_uring_sqe sqe, unsigned int flags)
{
	struct io_uring_params params = { .flags = flags };
	int ring = syscall(SYS_io_uring_setup, 1, &params), result;
	void *queues, *sqes;

	if (ring < 0)
		return errno;
	queues = map_ring(ring, IORING_OFF_SQ_RING);
	sqes = map_ring(ring, IORING_OFF_SQES);
	if (queues == MAP_FAILED || sqes == MAP_FAILED)
		ksft_exit_fail_msg("cannot map a ring: %m\n");

	*(struct io_uring_sqe *)sqes = sqe;
	__atomic_store_n((__u32 *)(queues + params.sq_off.tail), 1, __ATOMIC_RELEASE);
	check(syscall(SYS_io_uring_enter, ring, 1, 1,
		      IORING_ENTER_GETEVENTS | IORING_ENTER_SQ_WAKEUP, NULL, 0) == 1);
	result = ((struct io_uring_cqe *)(queues + params.cq_off.cqes))->res;

	munmap(queues, MAP_SIZE);
	munmap(sqes, MAP_SIZE);
	close(ring);
	return result < 0 ? -result : 0;
}

static bool has_uring(void)
{
	if (!request_error((struct io_uring_sqe){ IORING_OP_NOP }, 0))
		return true;
	skip("needs io_uring");
	return false;
}

static void uring_syscall(void)
{
	struct io_uring_sqe move = {
		IORING_OP_RENAMEAT, .fd = AT_FDCWD, .addr = (__u64)"old",
		.len = AT_FDCWD, .addr2 = (__u64)"new",
	};

	if (!has_uring())
		return;
	policy("deny syscall renameat");
	for (int polled = 0; polled < 2; polled++) {
		check(!mkdir("old", 0700));
		check_denied(request_error(move, polled ? IORING_SETUP_SQPOLL : 0));
		check(!rmdir(enforcing() ? "old" : "new"));
	}
	check(!request_error((struct io_uring_sqe){ IORING_OP_NOP }, 0));
	expect_record(new_records(), true, "syscall call=renameat * opcode=%d *way=io_uring",
		      IORING_OP_RENAMEAT);
}

static int address_error(__u8 opcode, __u8 flags, int port)
{
	union address address = address_of("127.0.0.1", port);
	struct io_uring_sqe sqe = { opcode, flags, .fd = socket(AF_INET, SOCK_DGRAM, 0) };
	struct msghdr message = { &address, sizeof(address) };
	int error;

	if (opcode == IORING_OP_CONNECT) {
		sqe.addr = (__u64)&address;
		sqe.off = sizeof(address);
	} else {
		sqe.addr = (__u64)&message;
	}
	error = request_error(sqe, 0);
	close(sqe.fd);
	return error;
}

static void uring_connect(void)
{
	if (!has_uring())
		return;
	policy("deny connect 127.0.0.1 port %d", DENIED_PORT);
	check_denied(address_error(IORING_OP_CONNECT, 0, DENIED_PORT));
	check_denied(address_error(IORING_OP_CONNECT, IOSQE_ASYNC, DENIED_PORT));
	check_denied(address_error(IORING_OP_SENDMSG, 0, DENIED_PORT));
	check(!address_error(IORING_OP_CONNECT, 0, OTHER_PORT));
	check(!address_error(IORING_OP_SENDMSG, 0, OTHER_PORT));
}

/* This command is the ioctl SIOCINQ, which is FIONREAD, under the number 0. */
static void uring_ioctl(void)
{
	struct io_uring_sqe sqe = { URING_CMD };
	int error;

	if (!has_uring())
		return;
	sqe.fd = socket(AF_INET, SOCK_DGRAM, 0);
	policy("log ioctl all");
	error = request_error(sqe, 0);
	if (error == EINVAL || error == EOPNOTSUPP) {
		skip("needs io_uring commands on sockets");
	} else {
		check(!error);
		policy("deny ioctl FIONREAD");
		check_denied(request_error(sqe, 0));
	}
	close(sqe.fd);
}

const struct watch_case uring_cases[] = {
	{ "uring.syscall",	uring_syscall },
	{ "uring.connect",	uring_connect },
	{ "uring.ioctl",	uring_ioctl },
	{}
};
