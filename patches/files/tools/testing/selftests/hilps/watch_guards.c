// SPDX-License-Identifier: GPL-2.0-only
/*
 * The guards and the lock, as root meets them. That the kernel has no other way
 * to write a guard is among the cases of "isolation sealed."
 */
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "../../../../arch/arm64/hilps/inner-domain/include/hilps/apps.h"
#include "../../../../arch/arm64/hilps/inner-domain/include/hilps/device.h"
#include "watch.h"

#define NOBODY	65534

static void try_guard(const char *name, const char *path)
{
	char old[HILPS_DATA_SIZE + 1], now[HILPS_DATA_SIZE];
	const char *log;

	if (!read_file(path, old, sizeof(old) - 1))
		return skip("this kernel has no such variable");

	check(write_file(path, "/nonexistent/a\n"));
	policy("deny write %s", name);
	check_denied(write_file(path, "/nonexistent/b\n") ? 0 : errno);
	check(read_file(path, now, sizeof(now)));
	check(!strcmp(now, enforcing() ? "/nonexistent/a" : "/nonexistent/b"));

	log = new_records();
	expect_record(log, false, "write guard=\"%s\" value=\"/nonexistent/a\" pid=%d", name,
		      getpid());
	expect_record(log, true, "write guard=\"%s\" value=\"/nonexistent/b\"", name);
	policy("%s", "");
	check(write_file(path, strcat(old, "\n")));
}

static void modprobe_path(void)
{
	try_guard("modprobe_path", "/proc/sys/kernel/modprobe");
}

static void core_pattern(void)
{
	try_guard("core_pattern", "/proc/sys/kernel/core_pattern");
}

static void poweroff_cmd(void)
{
	try_guard("poweroff_cmd", "/proc/sys/kernel/poweroff_cmd");
}

static void uevent_helper(void)
{
	try_guard("uevent_helper", "/proc/sys/kernel/hotplug");
	try_guard("uevent_helper", "/sys/kernel/uevent_helper");
}

static int request_error(int fd, struct hilps_message message)
{
	struct hilps_request request = { HILPS_REQUEST_TELL, .message = message };

	return error_of(write(fd, &request, sizeof(request)));
}

/* That would get around the checks that the kernel makes of a value. */
static void no_write_through_the_device(void)
{
	int fd = open("/dev/hilps", O_RDWR);

	check(!request_error(fd, (struct hilps_message){ HILPS_GUARD, HILPS_GUARD_GET }));
	check(request_error(fd, (struct hilps_message){ HILPS_GUARD, HILPS_GUARD_WRITE }) ==
	      EACCES);
	check(request_error(fd, (struct hilps_message){ HILPS_GUARD, .size = -1 }) == EINVAL);
	close(fd);
}

static void device_is_roots(void)
{
	struct hilps_message status = { HILPS_MONITOR, HILPS_MONITOR_STATUS };
	int fd = open("/dev/hilps", O_RDWR), result = -1;
	pid_t child;

	check(!request_error(fd, status));
	child = fork();
	if (!child)
		_exit(setuid(NOBODY) || error_of(open("/dev/hilps", O_RDONLY)) != EACCES ||
		      request_error(fd, status) != EACCES);
	check(waitpid(child, &result, 0) == child && !result);
	close(fd);
}

const struct watch_case guard_cases[] = {
	{ "guard.modprobe_path",	modprobe_path },
	{ "guard.core_pattern",		core_pattern },
	{ "guard.poweroff_cmd",		poweroff_cmd },
	{ "guard.uevent_helper",	uevent_helper },
	{ "device.no_guard_writes",	no_write_through_the_device },
	{ "device.only_root",		device_is_roots },
	{}
};

/* The inner domain holds the lock: the kernel passes each of these requests on. */
static void lock_holds(void)
{
	const char *path = "/proc/sys/kernel/poweroff_cmd";
	char value[HILPS_DATA_SIZE];

	policy("deny syscall kcmp\ndeny write poweroff_cmd");
	check(!shell("hilpsctl policy lock && hilpsctl policy lock"));
	check(!shell("hilpsctl status | grep -q '2 rules, locked'"));

	check(try_policy("%s", "") == !enforcing());
	check(!shell("grep -q 'locked' complaint") == enforcing());
	check(!shell("hilpsctl tell monitor %d 0 >/dev/null 2>&1", HILPS_MONITOR_LOAD) ==
	      !enforcing());
	expect_record(new_records(), true, "policy change=load rules=0");

	check(read_file(path, value, sizeof(value)));
	check_denied(write_file(path, value) ? 0 : errno);
	check_denied(error_of(syscall(SYS_kcmp, -1, -1, -1)));
}

const struct watch_case lock_cases[] = {
	{ "lock.holds",	lock_holds },
	{}
};
