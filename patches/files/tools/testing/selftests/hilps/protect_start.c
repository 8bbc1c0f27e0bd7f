// SPDX-License-Identifier: GPL-2.0-only
/* Containers that must not start. */
#include <signal.h>
#include <sys/stat.h>

#include "protect.h"

/* Version 1 of the format. */
#define AT_VERSION	8
#define AT_ENTRY	24
#define AT_SIGNATURE	152

static off_t copy_container(void)
{
	struct stat status = {};

	check(!shell("cp %s changed", PROTECTED) && !stat("changed", &status));
	return status.st_size;
}

static void flip(off_t at, unsigned char bits)
{
	int fd = open("changed", O_RDWR);
	unsigned char byte = 0;

	check(pread(fd, &byte, 1, at) == 1);
	byte ^= bits;
	check(pwrite(fd, &byte, 1, at) == 1 && !close(fd));
}

static int start(void)
{
	return wait_for(launch("./changed", (char *[]){ "heap", NULL }, -1, -1));
}

static void expect_failure(int error, bool refused, const char *cause)
{
	char line[128];

	check(start() == W_EXITCODE(error, 0));
	if (refused)
		expect_refusal("protect", "program");
	snprintf(line, sizeof(line), "hilps: cannot start changed: %s", cause);
	expect_line(line);
}

static void unchanged(void)
{
	copy_container();
	check(!start());
}

static void changed_content(void)
{
	flip(copy_container() / 2, 1);
	expect_failure(EBADMSG, false, "its contents have been changed");
}

static void cut_short(void)
{
	check(!truncate("changed", copy_container() - 1));
	expect_failure(EBADMSG, false, "it is truncated");
}

static void extended(void)
{
	check(!truncate("changed", copy_container() + 1));
	expect_failure(EBADMSG, false, "something has been appended to it");
}

static void change_header(off_t at)
{
	copy_container();
	flip(at, 4);
}

static void changed_entry(void)
{
	change_header(AT_ENTRY);
	expect_failure(EKEYREJECTED, true, "its signature is wrong");
}

static void changed_signature(void)
{
	change_header(AT_SIGNATURE);
	expect_failure(EKEYREJECTED, true, "its signature is wrong");
}

static void too_new(void)
{
	change_header(AT_VERSION);
	expect_failure(EOPNOTSUPP, false, "it has a format that this release does not know");
}

static void other_device(void)
{
	check(!shell("hilpsctl keygen key >/dev/null && hilps-protect public-key key other.pub"));
	check(!shell("hilps-protect adapt -s signer -d other.pub %s changed", PLAIN));
	expect_failure(ENOKEY, true, "it is for another device key");
}

/* Adding the polynomial leaves the CRC as it is. The first page is the first to run. */
static void changed_with_same_crc(void)
{
	static const unsigned char polynomial[] = { 0x41, 0x06, 0x71, 0xdb, 0x01 };

	copy_container();
	for (size_t i = 0; i < sizeof(polynomial); i++)
		flip(PAGE + i, polynomial[i]);
	check(start() == SIGKILL);
	expect_refusal("protect", "page");
}

const struct protect_case start_cases[] = {
	{ "start.unchanged",		 unchanged, NO_CONTROL },
	{ "start.changed_content",	 changed_content, NO_CONTROL },
	{ "start.truncated",		 cut_short, NO_CONTROL },
	{ "start.extended",		 extended, NO_CONTROL },
	{ "start.changed_entry",	 changed_entry, NO_CONTROL },
	{ "start.changed_signature",	 changed_signature, NO_CONTROL },
	{ "start.too_new",		 too_new, NO_CONTROL },
	{ "start.other_device",		 other_device, NO_CONTROL },
	{ "start.changed_with_same_crc", changed_with_same_crc, NO_CONTROL },
	{}
};
