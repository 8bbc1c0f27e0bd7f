// SPDX-License-Identifier: GPL-2.0-only
/* Scenes in which the kernel copies to and from the process. */
#include <fcntl.h>
#include <linux/fs.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <termios.h>

#include "subject.h"

#define SIZE	(4 * PAGE)

/* Into pages that have never been touched. */
static void pipes(char **args)
{
	char *out = map(SIZE, MAP_PRIVATE, -1), *in = map(SIZE, MAP_PRIVATE, -1);
	struct iovec gather[] = { { out, 3 }, { NULL, 0 }, { out + 3, SIZE - 3 } };
	struct iovec scatter[] = { { in, PAGE + 1 }, { in + PAGE + 1, SIZE - PAGE - 1 } };
	struct pollfd ready = { .events = POLLIN };
	int ends[2], waiting;
	fd_set set;

	fill(out, SIZE, 1);
	require(!pipe(ends) && writev(ends[1], gather, 3) == SIZE);
	ready.fd = ends[0];
	FD_ZERO(&set);
	FD_SET(ends[0], &set);
	require(poll(&ready, 1, -1) == 1 && ready.revents == POLLIN);
	require(select(ends[0] + 1, &set, NULL, NULL, NULL) == 1);
	require(!ioctl(ends[0], FIONREAD, &waiting) && waiting == SIZE);
	require(readv(ends[0], scatter, 2) == SIZE && holds(in, SIZE, 1));
}

static void bad_pointers(char **args)
{
	char *memory = map(2 * PAGE, MAP_PRIVATE, -1);
	int zeroes = open("/dev/zero", O_RDONLY);

	memset(memory, 'x', PAGE);
	require(!munmap(memory + PAGE, PAGE));
	require(open(memory + PAGE - 1, O_RDONLY) < 0 && errno == EFAULT);
	require(read(zeroes, memory + PAGE, 1) < 0 && errno == EFAULT);
	require(!mprotect(memory, PAGE, PROT_READ));
	require(read(zeroes, memory, 1) < 0 && errno == EFAULT && *memory == 'x');
}

static void passed_descriptor(char **args)
{
	union {
		struct cmsghdr header;
		char room[CMSG_SPACE(sizeof(int))];
	} control = { { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };
	char byte = 'x';
	struct iovec data = { &byte, 1 };
	struct msghdr message = { NULL, 0, &data, 1, &control, sizeof(control) };
	int ends[2], fd = open("/dev/zero", O_RDONLY);

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	require(!socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) && sendmsg(ends[0], &message, 0) == 1);
	memset(&control, 0, sizeof(control));
	byte = 0;
	require(recvmsg(ends[1], &message, 0) == 1 && byte == 'x');
	memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	require(fd > ends[1] && read(fd, &byte, 1) == 1 && !byte);
}

static void tcp_and_epoll(char **args)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } }, peer = {};
	int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
	struct epoll_event event = { EPOLLIN, { .u64 = 77 } }, seen[4];
	int poller = epoll_create1(0), server;
	socklen_t size = sizeof(address);
	static char out[SIZE], in[SIZE];

	require(!bind(listener, (void *)&address, size) && !listen(listener, 1));
	require(!getsockname(listener, (void *)&address, &size));
	require(!connect(client, (void *)&address, size));
	server = accept(listener, (void *)&peer, &size);
	require(server >= 0 && peer.sin_addr.s_addr == address.sin_addr.s_addr);

	fill(out, SIZE, 1);
	require(!epoll_ctl(poller, EPOLL_CTL_ADD, server, &event));
	require(send(client, out, SIZE, 0) == SIZE);
	require(epoll_wait(poller, seen, 4, -1) == 1 && seen[0].data.u64 == 77);
	require(recv(server, in, SIZE, MSG_WAITALL) == SIZE && holds(in, SIZE, 1));
}

/* As glibc's resolver asks its two questions. */
static void many_messages(char **args)
{
	struct iovec data[] = { { "one", 3 }, { "three", 5 } };
	struct mmsghdr messages[] = { { { NULL, 0, &data[0], 1 } }, { { NULL, 0, &data[1], 1 } } };
	char in[8];
	int ends[2];

	require(!socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
	for (int done = 0, sent; done < 2; done += sent) {
		sent = sendmmsg(ends[0], messages + done, 2 - done, 0);
		require(sent > 0);
	}
	require(messages[0].msg_len == 3 && messages[1].msg_len == 5);
	require(read(ends[1], in, sizeof(in)) == 3 && read(ends[1], in, sizeof(in)) == 5);
}

/* Linux says how long the address would have been. */
static void lengths_do_not_grow(char **args)
{
	struct sockaddr_in address;
	socklen_t size = sizeof(address.sin_family);

	require(!getsockname(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, &size));
	require(address.sin_family == AF_INET && size == sizeof(address.sin_family));
}

static void pseudo_terminal(char **args)
{
	int master = posix_openpt(O_RDWR | O_NOCTTY), slave;
	char byte;

	require(master >= 0 && !grantpt(master) && !unlockpt(master) && ptsname(master));
	slave = open(ptsname(master), O_RDWR | O_NOCTTY);
	require(!tcflow(slave, TCOON) && write(slave, "x", 1) == 1);
	require(read(master, &byte, 1) == 1 && byte == 'x');
}

/* Linux would make both calls. */
static void unknown_calls(char **args)
{
	int fd = open("/proc/self/exe", O_RDONLY), size = -1;
	unsigned char resident = 0xff;

	require(mincore(map(PAGE, MAP_PRIVATE, -1), PAGE, &resident) && errno == ENOSYS);
	require(ioctl(fd, FIGETBSZ, &size) && errno == ENOTTY);
	require(resident == 0xff && size == -1);
}

static void no_vdso(char **args)
{
	require(!getauxval(AT_SYSINFO_EHDR));
}

static void print_random(char **args)
{
	require(write(STDOUT_FILENO, (void *)getauxval(AT_RANDOM), 16) == 16);
}

const struct scene io_scenes[] = {
	{ "pipes",		pipes },
	{ "bad_pointers",	bad_pointers },
	{ "passed_descriptor",	passed_descriptor },
	{ "tcp_and_epoll",	tcp_and_epoll },
	{ "many_messages",	many_messages },
	{ "lengths_do_not_grow", lengths_do_not_grow },
	{ "pseudo_terminal",	pseudo_terminal },
	{ "unknown_calls",	unknown_calls },
	{ "no_vdso",		no_vdso },
	{ "print_random",	print_random },
	{}
};
