// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <scc.h>
#include <string.h>

static const struct {
	int number;
	const char *text;
} errors[] = {
	{ ENODEV,	   "there is no /dev/hilps-scc; the kernel needs CONFIG_HILPS_SCC" },
	{ EPERM,	   "this user may not open /dev/hilps-scc" },
	{ ENOTTY,	   "a protected process cannot use sealed modules" },
	{ ENOEXEC,	   "not a sealed module" },
	{ EOPNOTSUPP,	   "the module has a format that this kernel does not know" },
	{ EBADMSG,	   "the module is truncated, or has been changed" },
	{ EKEYREJECTED,	   "the module's signature is wrong" },
	{ ENOKEY,	   "the module is for another device key, or Hilps is not enforcing" },
	{ ERANGE,	   "the share is below 4 pages, or CONFIG_HILPS_SCC_PAGER is off" },
	{ ENOSYS,	   "the module has no such entry point" },
	{ EINVAL,	   "the parameters do not match the entry point, or share part of a page" },
	{ E2BIG,	   "a parameter is larger than 64 MiB" },
	{ EFAULT,	   "a parameter is not in memory that the application can use that way" },
	{ EMSGSIZE,	   "the handler's answer is too long, so the module has been ended" },
	{ EDEADLK,	   "a handler cannot invoke its own module" },
	{ EBUSY,	   "another process is invoking the module" },
	{ ETIMEDOUT,	   "the module ran for too long, and has been ended" },
	{ ENOTRECOVERABLE, "the module has crashed" },
	{ ESHUTDOWN,	   "the module has ended; register it again" },
};

const char *scc_strerror(int error)
{
	for (size_t i = 0; i < sizeof(errors) / sizeof(*errors); i++)
		if (errors[i].number == -error)
			return errors[i].text;
	return strerror(-error);
}
