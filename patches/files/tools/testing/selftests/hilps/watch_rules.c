// SPDX-License-Identifier: GPL-2.0-only
/* Each kind of rule, from a 64-bit program. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/android/binder.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "watch.h"

#define RACE_OUTCOMES	200
#define RACE_ROUNDS	2000000

static void syscall_deny(void)
{
	policy("deny syscall mkdirat");
	check_denied(error_of(mkdir("made", 0750)));
	check(!rmdir("made") == !enforcing());
	expect_record(new_records(), true,
		      "syscall call=mkdirat *,0x1e8,* pid=%d uid=0 comm=\"watch\"", getpid());
}

static void syscall_log(void)
{
	policy("log syscall getpgid");
	check(syscall(SYS_getpgid, 0, 1, 2, 3, 4, -1L) > 0);
	expect_record(new_records(), false,
		      "syscall call=getpgid number=155 args=0x0,0x1,0x2,0x3,0x4,0xffffffffffffffff");
}

/* The kernel ignores the top half of the number. */
static void syscall_numbers(void)
{
	policy("deny syscall getpgid other");
	check_denied(error_of(syscall(1L << 32 | SYS_getpgid, 0)));
	check_denied(error_of(syscall(512 + SYS_getsid, 0)));
	check_allowed(error_of(syscall(SYS_getsid, 0)));
}

static void bad_policy_changes_nothing(void)
{
	policy("deny syscall getpgid");
	check(!try_policy("deny syscall getsid\ndeny syscall nonesuch"));
	check(!shell("grep -q 'line 2: .*nonesuch' complaint"));
	check(!try_policy("deny syscall getsid\ndeny write nonesuch"));
	check(!shell("grep -q 'line 2: .*no guard' complaint"));
	check_denied(error_of(getpgid(0)));
	check_allowed(error_of(getsid(0)));
}

static void ioctl_deny(void)
{
	int fds[2], value = 0;

	check(!pipe(fds));
	policy("deny ioctl FIONREAD\nlog ioctl FIONBIO");
	check_denied(error_of(ioctl(fds[0], FIONREAD, &value)));
	check_denied(error_of(syscall(SYS_ioctl, fds[0], 1L << 32 | FIONREAD, &value)));
	check(!ioctl(fds[0], FIONBIO, &value) && !ioctl(fds[0], FIOCLEX));
	expect_record(new_records(), true, "syscall call=ioctl * request=%#x *rule=1", FIONREAD);
	close(fds[0]);
	close(fds[1]);
}

static void ioctl_binder(void)
{
	int fd = open("/dev/binder", O_RDWR), threads = 1;
	struct binder_version version;

	if (fd < 0)
		return skip("needs /dev/binder");
	policy("allow ioctl BINDER_VERSION\ndeny ioctl binder");
	check(!ioctl(fd, BINDER_VERSION, &version));
	check(error_of(ioctl(fd, BINDER_SET_MAX_THREADS, &threads)) == (enforcing() ? EPERM : 0));
	check(error_of(ioctl(fd, BINDER_WRITE_READ, &(struct binder_write_read){ 0 })) ==
	      (enforcing() ? EPERM : 0));
	close(fd);
}

union address address_of(const char *text, int port)
{
	union address address = { .v4 = { AF_INET, htons(port) } };

	if (inet_pton(AF_INET, text, &address.v4.sin_addr) != 1) {
		address.v6.sin6_family = AF_INET6;
		check(inet_pton(AF_INET6, text, &address.v6.sin6_addr) == 1);
	}
	return address;
}

static int connect_error(int type, const char *text, int port)
{
	union address address = address_of(text, port);
	int fd = socket(address.any.sa_family, type, 0);
	int error = error_of(connect(fd, &address.any, sizeof(address)));

	close(fd);
	return error;
}

static void connect_port(void)
{
	const char *log;

	policy("deny connect 127.0.0.1 port %d\nlog connect any", DENIED_PORT);
	check(connect_error(SOCK_STREAM, "127.0.0.1", DENIED_PORT) ==
	      (enforcing() ? EPERM : ECONNREFUSED));
	check(connect_error(SOCK_STREAM, "127.0.0.1", OTHER_PORT) == ECONNREFUSED);
	check_denied(connect_error(SOCK_DGRAM, "127.0.0.1", DENIED_PORT));
	check_denied(connect_error(SOCK_STREAM, "0.0.0.0", DENIED_PORT));
	check_allowed(connect_error(SOCK_STREAM, "127.0.0.2", DENIED_PORT));

	log = new_records();
	expect_record(log, true, "connect address=127.0.0.1 port=%d *rule=1", DENIED_PORT);
	expect_record(log, false, "connect address=127.0.0.1 port=%d *rule=2", OTHER_PORT);
}

static void connect_prefix(void)
{
	policy("allow connect 127.4.0.1\ndeny connect 127.4.0.0/14");
	check_denied(connect_error(SOCK_DGRAM, "127.4.0.2", OTHER_PORT));
	check_denied(connect_error(SOCK_DGRAM, "127.7.255.255", OTHER_PORT));
	check(!connect_error(SOCK_DGRAM, "127.4.0.1", OTHER_PORT));
	check(!connect_error(SOCK_DGRAM, "127.8.0.0", OTHER_PORT));
}

static void connect_ipv6(void)
{
	if (connect_error(SOCK_DGRAM, "::1", OTHER_PORT))
		return skip("needs IPv6");

	policy("deny connect ::/127 port %d\ndeny connect 127.0.0.2", DENIED_PORT);
	check_denied(connect_error(SOCK_STREAM, "::1", DENIED_PORT));
	check_denied(connect_error(SOCK_STREAM, "::", DENIED_PORT));
	check_denied(connect_error(SOCK_STREAM, "::ffff:127.0.0.2", OTHER_PORT));
	check(connect_error(SOCK_STREAM, "::1", OTHER_PORT) == ECONNREFUSED);
	check(connect_error(SOCK_STREAM, "127.0.0.1", DENIED_PORT) == ECONNREFUSED);
	expect_record(new_records(), true, "connect address=::1 port=%d", DENIED_PORT);
}

static void connect_by_sending(void)
{
	union address denied = address_of("127.0.0.1", DENIED_PORT), unspecified = denied;
	union address other = address_of("127.0.0.1", OTHER_PORT);
	int udp = socket(AF_INET, SOCK_DGRAM, 0), tcp = socket(AF_INET, SOCK_STREAM, 0);
	struct mmsghdr both[] = { { { &other, sizeof(other) } }, { { &denied, sizeof(denied) } } };

	unspecified.any.sa_family = AF_UNSPEC;
	policy("deny connect any port %d", DENIED_PORT);
	check_denied(error_of(sendto(udp, "", 0, 0, &denied.any, sizeof(denied))));
	check_denied(error_of(sendto(udp, "", 0, 0, &unspecified.any, sizeof(denied))));
	check_denied(error_of(sendto(tcp, "", 0, MSG_FASTOPEN | MSG_NOSIGNAL, &denied.any,
				     sizeof(denied))));
	check(sendmmsg(udp, both, 2, 0) == (enforcing() ? 1 : 2));
	expect_record(new_records(), true, "connect * way=send");
	close(udp);
	close(tcp);
}

static union address contested;
static bool race_is_over;

static void *swap_ports(void *unused)
{
	for (unsigned int i = 0; !__atomic_load_n(&race_is_over, __ATOMIC_RELAXED); i++) {
		__atomic_store_n(&contested.v4.sin_port, htons(i % 2 ? DENIED_PORT : OTHER_PORT),
				 __ATOMIC_RELAXED);
		/* For a machine with one CPU. An odd period leaves each port in turn. */
		if (i % 1001 == 0)
			sched_yield();
	}
	return NULL;
}

/* Wherever the socket ends up, that is what must have been judged. */
static void connect_race(void)
{
	int fd = socket(AF_INET, SOCK_DGRAM, 0), denied = 0, reached[2] = { 0 };
	pthread_t thread;

	contested = address_of("127.0.0.1", OTHER_PORT);
	policy("deny connect any port %d", DENIED_PORT);
	check(!pthread_create(&thread, NULL, swap_ports, NULL));
	for (int i = 0; i < RACE_ROUNDS; i++) {
		socklen_t size = sizeof(contested);
		union address peer;

		if (connect(fd, &contested.any, size))
			denied += errno == EPERM;
		else if (!getpeername(fd, &peer.any, &size))
			reached[ntohs(peer.v4.sin_port) == DENIED_PORT]++;
		if (reached[0] >= RACE_OUTCOMES && denied + reached[1] >= RACE_OUTCOMES)
			break;
		if (i % 16 == 0)
			sched_yield();
	}
	__atomic_store_n(&race_is_over, true, __ATOMIC_RELAXED);
	pthread_join(thread, NULL);
	close(fd);

	check(reached[0] >= RACE_OUTCOMES && denied + reached[1] >= RACE_OUTCOMES);
	check(enforcing() ? !reached[1] : !denied);
	/* Make room for the next case's alerts. */
	new_records();
}

const struct watch_case rule_cases[] = {
	{ "syscall.deny",	syscall_deny },
	{ "syscall.log",	syscall_log },
	{ "syscall.numbers",	syscall_numbers },
	{ "syscall.bad_policy",	bad_policy_changes_nothing },
	{ "ioctl.deny",		ioctl_deny },
	{ "ioctl.binder",	ioctl_binder },
	{ "connect.port",	connect_port },
	{ "connect.prefix",	connect_prefix },
	{ "connect.ipv6",	connect_ipv6 },
	{ "connect.by_sending",	connect_by_sending },
	{ "connect.race",	connect_race },
	{}
};
