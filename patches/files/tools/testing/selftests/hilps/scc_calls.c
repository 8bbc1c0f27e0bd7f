// SPDX-License-Identifier: GPL-2.0-only
/* Use /dev/hilps-scc, as libscc would. */
#include <string.h>

#include "scc.h"

int register_file(const char *path, u32 share, u32 timeout_ms)
{
	static __thread char content[16 * PAGE];
	int file = open(path, O_RDONLY), scc = open("/dev/" HILPS_SCC_DEVICE, O_RDWR), error;
	struct hilps_scc_registration request = {
		(uintptr_t)content, read(file, content, sizeof(content)), share, timeout_ms
	};

	check(file >= 0 && scc >= 0 && request.size < sizeof(content));
	close(file);
	if (!ioctl(scc, HILPS_IOC_REGISTER, &request))
		return scc;
	error = errno;
	close(scc);
	return -error;
}

/* An emulator may be slow. */
int register_subject(u32 share)
{
	int scc = register_file(SUBJECT, share, 600 * 1000);

	if (scc == -ERANGE)
		skip("needs CONFIG_HILPS_SCC_PAGER");
	else
		check(scc >= 0);
	return scc;
}

u32 entry_number(const char *name)
{
	struct hilps_scc_header header = {};
	int file = open(SUBJECT, O_RDONLY);
	u32 number = 0;

	check(read(file, &header, sizeof(header)) == sizeof(header));
	close(file);
	while (number < header.manifest.nr_entries &&
	       strcmp(header.manifest.entries[number].name, name))
		number++;
	return number;
}

int invoke(int scc, struct hilps_scc_invocation *call)
{
	int status = ioctl(scc, HILPS_IOC_INVOKE, call);

	while (status == HILPS_SCC_INTERRUPTED)
		status = ioctl(scc, HILPS_IOC_RESUME, call);
	return status < 0 ? -errno : status;
}

u64 ask(int scc, const char *entry, u64 a, u64 b)
{
	struct hilps_scc_invocation call = CALL(entry, WORDS(a, b));
	int status = invoke(scc, &call);

	if (status)
		fail("%s gave %d", entry, status);
	return call.result;
}

int try(int scc, const char *entry, u64 a, u64 b)
{
	return invoke(scc, &CALL(entry, WORDS(a, b)));
}

struct hilps_scc_stats stats_of(int scc)
{
	struct hilps_scc_stats stats = {};

	check(!ioctl(scc, HILPS_IOC_STATS, &stats));
	return stats;
}

/* With a hole after them. */
void *map_pages(size_t count)
{
	char *memory = mmap(NULL, (count + 1) * PAGE, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	check(memory != MAP_FAILED && !mprotect(memory + count * PAGE, PAGE, PROT_NONE));
	return memory;
}

long spy_on(int scc, unsigned long command, u64 a, u64 b, u64 word)
{
	return spy_with(command, &(struct spy_request){ .scc = scc, .a = a, .b = b, .word = word });
}
