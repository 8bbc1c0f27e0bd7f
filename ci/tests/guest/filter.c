// SPDX-License-Identifier: GPL-2.0-only
/* usage: filter UID COUNT. As that user, attach a classic filter, and send datagrams through it. */
#include <linux/filter.h>
#include <sys/socket.h>
#include <unistd.h>

#include "check.h"

#define KEPT	2

int main(int argc, char **argv)
{
	struct sock_filter code = BPF_STMT(BPF_RET | BPF_K, KEPT);
	struct sock_fprog program = { 1, &code };
	char data[] = "more";
	int pair[2];

	check(argc == 3 && !setuid(atoi(argv[1])));
	check(!socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
	check(!setsockopt(pair[1], SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof(program)));
	for (int i = 0; i < atoi(argv[2]); i++) {
		check(write(pair[0], data, sizeof(data)) == sizeof(data));
		check(read(pair[1], data, sizeof(data)) == KEPT);
	}
	return 0;
}
