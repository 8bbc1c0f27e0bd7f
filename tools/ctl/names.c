// SPDX-License-Identifier: GPL-2.0-only
/* Names for numbers. They are arm64's, whatever machine this runs on. */
#include <arpa/inet.h>
#include <string.h>

#include "ctl.h"
#include "syscalls.h"

#define IPV4_OFFSET	12

static const struct {
	const char *name;
	u32 request;
} ioctls[] = {
	{ "BINDER_WRITE_READ",			0xc0306201 },
	{ "BINDER_SET_IDLE_TIMEOUT",		0x40086203 },
	{ "BINDER_SET_MAX_THREADS",		0x40046205 },
	{ "BINDER_SET_IDLE_PRIORITY",		0x40046206 },
	{ "BINDER_SET_CONTEXT_MGR",		0x40046207 },
	{ "BINDER_THREAD_EXIT",			0x40046208 },
	{ "BINDER_VERSION",			0xc0046209 },
	{ "BINDER_GET_NODE_DEBUG_INFO",		0xc018620b },
	{ "BINDER_GET_NODE_INFO_FOR_REF",	0xc018620c },
	{ "BINDER_SET_CONTEXT_MGR_EXT",		0x4018620d },
	{ "BINDER_FREEZE",			0x400c620e },
	{ "BINDER_GET_FROZEN_INFO",		0xc00c620f },
	{ "BINDER_ENABLE_ONEWAY_SPAM_DETECTION", 0x40046210 },
	{ "BINDER_GET_EXTENDED_ERROR",		0xc00c6211 },
	{ "FIOCLEX",				0x5451 },
	{ "FIONBIO",				0x5421 },
	{ "FIONREAD",				0x541b },
	{ "FS_IOC_GETFLAGS",			0x80086601 },
	{ "FS_IOC_SETFLAGS",			0x40086602 },
	{ "SIOCSIFADDR",			0x8916 },
	{ "SIOCSIFFLAGS",			0x8914 },
	{ "TCGETS",				0x5401 },
	{ "TCSETS",				0x5402 },
	{ "TIOCCONS",				0x541d },
	{ "TIOCGWINSZ",				0x5413 },
	{ "TIOCLINUX",				0x541c },
	{ "TIOCSCTTY",				0x540e },
	{ "TIOCSETD",				0x5423 },
	{ "TIOCSTI",				0x5412 },
};

const char *syscall_name(unsigned int number)
{
	static char digits[16];

	if (number < ARRAY_SIZE(syscall_names) && syscall_names[number])
		return syscall_names[number];
	sprintf(digits, "%u", number);
	return digits;
}

bool find_syscall(const char *name, u32 *number)
{
	for (*number = 0; *number < ARRAY_SIZE(syscall_names); ++*number)
		if (syscall_names[*number] && !strcasecmp(syscall_names[*number], name))
			return true;
	return false;
}

/* arm64 has openat for open, and fchmodat for chmod. Returns the shortest such name, or NULL. */
const char *similar_syscall(const char *name)
{
	const char *best = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(syscall_names); i++) {
		const char *other = syscall_names[i];

		if (other && strcasestr(other, name) && (!best || strlen(other) < strlen(best)))
			best = other;
	}
	return strcasestr(name, "fork") ? "clone" : best;
}

const char *ioctl_name(u32 request)
{
	static char digits[16];

	for (size_t i = 0; i < ARRAY_SIZE(ioctls); i++)
		if (ioctls[i].request == request)
			return ioctls[i].name;
	sprintf(digits, "0x%x", request);
	return digits;
}

bool find_ioctl(const char *name, u32 *request)
{
	for (size_t i = 0; i < ARRAY_SIZE(ioctls); i++) {
		*request = ioctls[i].request;
		if (!strcasecmp(ioctls[i].name, name))
			return true;
	}
	return false;
}

/* C libraries abbreviate IPv6 in different ways, and a log must verify under any. */
const char *address_text(u32 family, const void *address)
{
	static char text[INET6_ADDRSTRLEN];
	int gap = 8, gap_size = 1;
	const u8 *bytes = address;
	char *end = text;

	if (family == 4)
		return inet_ntop(AF_INET, bytes + IPV4_OFFSET, text, sizeof(text));

	for (int i = 0, run = 0; i < 8; i++) {
		run = bytes[2 * i] || bytes[2 * i + 1] ? 0 : run + 1;
		if (run > gap_size) {
			gap = i + 1 - run;
			gap_size = run;
		}
	}
	for (int i = 0; i < 8; i += i == gap ? gap_size : 1) {
		if (i == gap)
			end = stpcpy(end, "::");
		else
			end += sprintf(end, "%s%x", i && i != gap + gap_size ? ":" : "",
				       bytes[2 * i] << 8 | bytes[2 * i + 1]);
	}
	return text;
}
