// SPDX-License-Identifier: GPL-2.0-only
/*
 * Report where a socket is about to connect or send to. The address is the
 * kernel's own copy, the very one that the protocol then gets.
 */
#include "watch.h"

#include <net/ipv6.h>
#include <net/sock.h>

static bool denies(enum hilps_way way, const struct in6_addr *address, __be16 port)
{
	u64 *args;

	guard(irqsave)();
	args = hilps_begin_act(HILPS_KIND_CONNECT, way, ntohs(port),
			       ipv6_addr_v4mapped(address) ? 4 : 6);
	memset(args, 0, HILPS_ACT_ARGS_SIZE);
	memcpy(args, address, sizeof(*address));
	return hilps_act_is_denied();
}

/* No protocol takes a shorter address than these. */
static bool denies_address(enum hilps_way way, int family, const void *address, int size)
{
	const struct sockaddr_in6 *v6 = address;
	const struct sockaddr_in *v4 = address;
	struct in6_addr mapped;

	if (!READ_ONCE(hilps_filter.connect))
		return false;
	if (family == AF_INET6 && size >= offsetofend(struct sockaddr_in6, sin6_addr))
		return denies(way, &v6->sin6_addr, v6->sin6_port);
	if (family != AF_INET || size < offsetofend(struct sockaddr_in, sin_addr))
		return false;

	ipv6_addr_set_v4mapped(v4->sin_addr.s_addr, &mapped);
	return denies(way, &mapped, v4->sin_port);
}

static int family_of(const struct sockaddr *address, int size)
{
	return size < (int)sizeof(address->sa_family) ? AF_MAX : address->sa_family;
}

bool __hilps_denies_connect(const void *address, int size)
{
	return denies_address(HILPS_WAY_DIRECT, family_of(address, size), address, size);
}

/* Datagrams need no connect(), and TCP Fast Open connects by sending. */
bool __hilps_denies_send(const struct socket *sock, const struct msghdr *msg)
{
	int family;

	if (!msg->msg_name || sock->sk->sk_kern_sock)
		return false;

	family = family_of(msg->msg_name, msg->msg_namelen);
	if (family != AF_UNSPEC)
		return denies_address(HILPS_WAY_SEND, family, msg->msg_name, msg->msg_namelen);

	/* That stands for the socket's own family, which IPV6_ADDRFORM can yet turn into IPv4. */
	family = READ_ONCE(sock->sk->sk_family);
	return denies_address(HILPS_WAY_SEND, family, msg->msg_name, msg->msg_namelen) ||
	       (family == AF_INET6 &&
		denies_address(HILPS_WAY_SEND, AF_INET, msg->msg_name, msg->msg_namelen));
}
