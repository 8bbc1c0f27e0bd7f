// SPDX-License-Identifier: GPL-2.0-only
/*
 * RAM starts read-only, and the first store to a frame puts it on a watch list.
 * So comparing a few frames with a copy finds every change in a gigabyte, the
 * core's records included, and a stray access to a hole is a crash.
 */
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "fail.h"
#include "layout.h"
#include "ram.h"

#define MAX_WATCHED	32768

struct frameset ram_written;
u64 ram_digest;

static u8 *ram, *copy;
static u64 watched[MAX_WATCHED];
static unsigned int nr_watched;
static struct sigaction crash;

static struct {
	u8 *ram;
	unsigned int nr_watched;
	struct frameset written;
} checkpoint;

static void on_fault(int signal, siginfo_t *info, void *context)
{
	u64 pa = ((u64)info->si_addr - (u64)ram) & -FRAME;
	unsigned int i = __atomic_fetch_add(&nr_watched, 1, __ATOMIC_RELAXED);

	if (i < MAX_WATCHED && is_ram(pa, FRAME) &&
	    !mprotect(ram + pa, FRAME, PROT_READ | PROT_WRITE))
		watched[i] = pa;
	else
		sigaction(SIGSEGV, &crash, NULL);
}

static u8 *reserve(int prot)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
	void *p = mmap(NULL, HIGH_RAM_END, prot, flags, -1, 0);

	if (p == MAP_FAILED)
		fail("no address space for RAM");
	return p;
}

void ram_init(void)
{
	struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO };

	ram = reserve(PROT_NONE);
	copy = reserve(PROT_READ | PROT_WRITE);
	for (unsigned int i = 0; i < layout.ram.count; i++) {
		struct run bank = layout.ram.runs[i];

		if (mprotect(ram + bank.start, bank.end - bank.start, PROT_READ))
			fail("cannot map RAM; the host must have 4K pages");
	}
	sigaction(SIGSEGV, &action, &crash);
}

void *ram_at(u64 pa)
{
	return ram + pa;
}

void ram_write(u64 pa, const void *from, u64 size)
{
	memcpy(ram + pa, from, size);
	memcpy(copy + pa, from, size);
}

/* Narrow a frame that differs down to the bytes that do. */
static struct run difference(u64 pa)
{
	struct run run = { pa, pa + FRAME };

	for (u64 step = FRAME / 2; step; step /= 2) {
		if (!memcmp(ram + run.start, copy + run.start, step))
			run.start += step;
		if (!memcmp(ram + run.end - step, copy + run.end - step, step))
			run.end -= step;
	}
	return run;
}

static u64 hash(const u8 *memory, struct run run)
{
	u64 sum = 0;

	for (u64 pa = run.start & -sizeof(u64); pa < run.end; pa += sizeof(u64)) {
		u64 word = (*(u64 *)(memory + pa) ^ pa << 20) * 0x9e3779b97f4a7c15;

		sum += (word ^ word >> 29) * (2 * pa + 1);
	}
	return sum;
}

void ram_sync(void (*changed)(u64 pa, u64 size))
{
	for (unsigned int i = 0; i < nr_watched; i++) {
		u64 pa = watched[i];
		struct run run;

		if (!memcmp(ram + pa, copy + pa, FRAME))
			continue;
		run = difference(pa);
		ram_digest += hash(ram, run) - hash(copy, run);
		memcpy(copy + pa, ram + pa, FRAME);
		set_add(&ram_written, pa, FRAME);
		changed(run.start, run.end - run.start);
	}
}

void ram_checkpoint(void)
{
	checkpoint.ram = reserve(PROT_READ | PROT_WRITE);
	checkpoint.nr_watched = nr_watched;
	set_copy(&checkpoint.written, &ram_written);
	for (unsigned int i = 0; i < nr_watched; i++)
		memcpy(checkpoint.ram + watched[i], ram + watched[i], FRAME);
}

void ram_roll_back(void)
{
	for (unsigned int i = 0; i < nr_watched; i++) {
		ram_write(watched[i], checkpoint.ram + watched[i], FRAME);
		if (i >= checkpoint.nr_watched && mprotect(ram + watched[i], FRAME, PROT_READ))
			fail("cannot protect RAM again");
	}
	nr_watched = checkpoint.nr_watched;
	set_copy(&ram_written, &checkpoint.written);
}
