// SPDX-License-Identifier: GPL-2.0-only
/* The kernel moves a process's pages about, and gives back the right ones or the wrong ones. */
#include <sys/swap.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "protect.h"

#define PAGES		32
#define MIGRATIONS	1000
#define TOP_PRIORITY	(SWAP_FLAG_PREFER | SWAP_FLAG_PRIO_MASK)
#define ZSWAP		"/sys/module/zswap/parameters/enabled"

static void migrations(void)
{
	struct puppet puppet = puppet_start(8);
	int moved = 0;

	check(puppet_ask(&puppet, START_WORKERS) == 'y');
	for (int i = 0; moved < MIGRATIONS && i < 2 * MIGRATIONS && !failed; i++) {
		uint64_t pfn = puppet_pfn(&puppet, i % 8);

		if (pfn && spy(SPY_MIGRATE, 0, pfn))
			moved += puppet_pfn(&puppet, i % 8) != pfn;
		check(i % 8 || puppet_ask(&puppet, VERIFY) == 'y');
	}
	check(moved == MIGRATIONS);
	puppet_end(&puppet);
}

static void page_out(const struct puppet *puppet)
{
	FILE *maps = fdopen(puppet_open(puppet, "maps", O_RDONLY), "r");
	int pidfd = syscall(SYS_pidfd_open, puppet->pid, 0);
	unsigned long start, end;

	/* Pages that wait in another CPU's batch cannot be reclaimed. This drains them. */
	write_file("/proc/sys/vm/compact_memory", "1");
	while (maps && fscanf(maps, "%lx-%lx%*[^\n]", &start, &end) == 2)
		syscall(SYS_process_madvise, pidfd, &(struct iovec){ (void *)start, end - start },
			1, MADV_PAGEOUT, 0);
	close(pidfd);
	if (maps)
		fclose(maps);
}

/* In kB. Unlike "status", this file counts exactly. */
static long anonymous_memory(const struct puppet *puppet)
{
	char path[64], text[2048] = "", *line;

	snprintf(path, sizeof(path), "/proc/%d/smaps_rollup", puppet->pid);
	read_file(path, text, sizeof(text));
	line = strstr(text, "\nAnonymous:");
	return line ? strtol(strchr(line, ':') + 1, NULL, 10) : -1;
}

static void swap_to(const char *device)
{
	struct puppet puppet = puppet_start(PAGES);

	for (int i = 0; i < 20 && anonymous_memory(&puppet); i++)
		page_out(&puppet);
	check(!anonymous_memory(&puppet));
	check_found(secrets_in_file(device, O_DIRECT, puppet.seed));
	check(puppet_ask(&puppet, VERIFY) == 'y');
	check(anonymous_memory(&puppet) >= PAGES * PAGE / 1024);

	check(puppet_ask(&puppet, START_WORKERS) == 'y');
	for (int i = 0; i < 3; i++) {
		page_out(&puppet);
		check(puppet_ask(&puppet, VERIFY) == 'y');
	}
	page_out(&puppet);
	check(!swapoff(device));
	puppet_end(&puppet);
}

static void swap(void)
{
	char number[16], device[32], zswap[8];
	bool has_zswap = read_file(ZSWAP, zswap, sizeof(zswap));

	if (!read_file("/sys/class/zram-control/hot_add", number, sizeof(number)))
		return skip("needs CONFIG_ZRAM");
	snprintf(device, sizeof(device), "/dev/zram%s", number);
	check(!shell("echo 16M >/sys/block/zram%s/disksize", number));
	check(!shell("mkswap %s >/dev/null", device));
	check(!swapon(device, TOP_PRIORITY));
	/* It would keep the pages from the device, where the search looks. */
	check(!has_zswap || write_file(ZSWAP, "N"));
	if (!failed)
		swap_to(device);
	check(!has_zswap || write_file(ZSWAP, zswap));
	check(write_file("/sys/class/zram-control/hot_remove", number));
}

enum fraud { HONEST, CHANGE, REPLAY, MOVE, BORROW };

/* Put something in place of the first page, as a kernel could. A bystander must live on. */
static void substitute(enum fraud fraud)
{
	struct puppet puppet = puppet_start(2), bystander = puppet_start(2);
	const struct puppet *source = fraud == BORROW ? &bystander : &puppet;
	int from = puppet_open(source, "mem", O_RDONLY), to = puppet_open(&puppet, "mem", O_WRONLY);
	char page[PAGE];

	check(pread(from, page, PAGE, source->is.secrets + (fraud == MOVE) * PAGE) == PAGE);
	page[PAGE - 1] ^= fraud == CHANGE;
	if (fraud == REPLAY)
		check(puppet_ask(&puppet, RENEW) == 'y');
	check(pwrite(to, page, PAGE, puppet.is.secrets) == PAGE);
	close(from);
	close(to);

	if (fraud == HONEST) {
		puppet_end(&puppet);
	} else if (protected) {
		puppet_expect_stopped(&puppet, "protect", "page");
	} else {
		check(puppet_ask(&puppet, VERIFY) == 'n');
		check(!puppet_wait(&puppet));
	}
	puppet_end(&bystander);
}

static void same(void)
{
	substitute(HONEST);
}

static void changed(void)
{
	substitute(CHANGE);
}

static void replayed(void)
{
	substitute(REPLAY);
}

static void moved(void)
{
	substitute(MOVE);
}

static void borrowed(void)
{
	substitute(BORROW);
}

const struct protect_case paging_cases[] = {
	{ "page.migrations",	migrations, NO_CONTROL },
	{ "page.swap",		swap },
	{ "page.same",		same },
	{ "page.changed",	changed },
	{ "page.replayed",	replayed },
	{ "page.moved",		moved },
	{ "page.borrowed",	borrowed },
	{}
};
