// SPDX-License-Identifier: GPL-2.0-only
/* Time single calls: the null one, and each that has a loop, on a full load with no short cut. */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/timekeeping.h>

#include <asm/hilps_call.h>
#include <asm/hilps_compat.h>
#include <asm/tlbflush.h>

#include <asm/../../hilps/inner-domain/include/hilps/watch.h>

#define NULL_ROUNDS	2000
#define SLOWEST_TO_SCAN	0xd5187400	/* msr par_el1, x0 */
#define CHILD		PAGE_SIZE	/* from the first table of a batch */

struct run {
	char *report;
	int length;
	bool failed;
};

#define time_loop(instruction) ({						\
	u64 __start = ktime_get_mono_fast_ns();					\
										\
	for (int i = 0; i < NULL_ROUNDS; i++)					\
		asm volatile("mov x8, %1; " instruction				\
			     : : "r" (HILPS_GATE), "i" (HILPS_CALL_NULL)	\
			     : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7",	\
			       "x8", "x9", "x10", "x11", "x12", "x13", "x14",	\
			       "x15", "x16", "x17", "x30", "cc", "memory");	\
	ktime_get_mono_fast_ns() - __start;					\
})

/* From the gate's first instruction to its last. */
static void time_null(struct run *run)
{
	u64 time;

	guard(irqsave)();
	time = time_loop("blr %0") - time_loop("nop");
	run->length += sprintf(run->report + run->length, "call null %llu\n",
			       DIV_ROUND_CLOSEST_ULL(time, NULL_ROUNDS));
}

/* With no name, it is only a step on the way. */
static void timed(struct run *run, const char *name, u64 nr, u64 a0, u64 a1, u64 a2)
{
	u64 time;

	if (run->failed)
		return;
	time = ktime_get_mono_fast_ns();
	run->failed = hilps_call(nr, a0, a1, a2).status;
	time = ktime_get_mono_fast_ns() - time;
	if (name)
		run->length += sprintf(run->report + run->length, "call %s %llu\n", name, time);
}

static void change_roles(struct run *run, const char *name, u64 nr, phys_addr_t first, int count,
			 enum hilps_role role)
{
	for (int i = 0; i < count; i++)
		hilps_args()[i] = first + i * PAGE_SIZE;
	timed(run, name, nr, count, role, 0);
}

/* Contiguous entries take no short cut. */
static void fill(struct run *run, const char *name, phys_addr_t table, phys_addr_t data)
{
	u64 *list = hilps_args() + HILPS_LIST_ARGS;

	for (int done = 0; done < HILPS_MAX_LIST; done += HILPS_MAX_STORES) {
		for (int i = 0; i < HILPS_MAX_STORES; i++) {
			list[2 * i] = (done + i) * sizeof(u64);
			list[2 * i + 1] = data | pgprot_val(PAGE_SHARED) | PTE_CONT;
		}
		timed(run, done ? NULL : name, HILPS_CALL_SET_ENTRIES, table, HILPS_MAX_STORES, 0);
	}
	for (int i = 0; i < HILPS_MAX_LIST; i++)
		list[i] = i * sizeof(u64);
}

static void time_tables(struct run *run, phys_addr_t tables, phys_addr_t data)
{
	guard(irqsave)();
	change_roles(run, "claim_tables", HILPS_CALL_CLAIM_TABLES, tables, HILPS_MAX_BATCH,
		     HILPS_ROLE_USER_L3);

	fill(run, NULL, tables, data);
	fill(run, "set_entries", tables, data);
	timed(run, "clear_entries", HILPS_CALL_CLEAR_ENTRIES, tables, HILPS_MAX_LIST, 0);

	fill(run, NULL, tables, data);
	fill(run, NULL, tables + CHILD, data);
	timed(run, "fork_entries", HILPS_CALL_FORK_ENTRIES, tables, HILPS_MAX_FORKS,
	      tables + CHILD);
	timed(run, NULL, HILPS_CALL_CLEAR_ENTRIES, tables, HILPS_MAX_LIST, 0);
	timed(run, NULL, HILPS_CALL_CLEAR_ENTRIES, tables + CHILD, HILPS_MAX_LIST, 0);

	change_roles(run, "release_tables", HILPS_CALL_RELEASE_TABLES, tables, HILPS_MAX_BATCH, 0);
}

static void time_text(struct run *run, phys_addr_t table, phys_addr_t text)
{
	memset32(__va(text), SLOWEST_TO_SCAN, PAGE_SIZE / sizeof(u32));

	guard(irqsave)();
	change_roles(run, NULL, HILPS_CALL_CLAIM_TABLES, table, 1, HILPS_ROLE_KERNEL_L3);
	timed(run, "set_entry", HILPS_CALL_SET_ENTRY, table, text | pgprot_val(PAGE_KERNEL_ROX), 0);

	memcpy(hilps_args(), __va(text), HILPS_MAX_PATCH);
	timed(run, "patch_text", HILPS_CALL_PATCH_TEXT, text, HILPS_MAX_PATCH, 0);

	/* A writable leaf makes it data again, and a release restores its linear alias. */
	timed(run, NULL, HILPS_CALL_SET_ENTRY, table, 0, 0);
	timed(run, NULL, HILPS_CALL_SET_ENTRY, table, text | pgprot_val(PAGE_KERNEL), 0);
	timed(run, NULL, HILPS_CALL_SET_ENTRY, table, 0, 0);
	change_roles(run, NULL, HILPS_CALL_CLAIM_TABLES, text, 1, HILPS_ROLE_KERNEL_L3);
	change_roles(run, NULL, HILPS_CALL_RELEASE_TABLES, text, 1, 0);
	change_roles(run, NULL, HILPS_CALL_RELEASE_TABLES, table, 1, 0);
}

/* A mark costs as much as the record of a system call, and takes none out of the log. */
static void time_log(struct run *run)
{
	guard(irqsave)();
	timed(run, NULL, HILPS_CALL_READ_LOG, true, 0, 0);
	timed(run, "read_log", HILPS_CALL_READ_LOG, true, 0, 0);
	((struct hilps_record *)hilps_args())->entry.size = HILPS_DATA_SIZE;
	timed(run, "check_log", HILPS_CALL_CHECK_LOG, 0, 0, 0);
}

static int time_calls(char *buffer, const struct kernel_param *kp)
{
	const unsigned int order = get_order(2 * HILPS_MAX_BATCH * PAGE_SIZE);
	struct page *pages = alloc_pages(GFP_KERNEL, order);
	struct run run = { .report = buffer };
	phys_addr_t tables, data;

	if (!pages)
		return -ENOMEM;
	tables = page_to_phys(pages);
	data = tables + HILPS_MAX_BATCH * PAGE_SIZE;

	time_null(&run);
	time_tables(&run, tables, data);
	time_text(&run, tables, data);
	if (IS_ENABLED(CONFIG_HILPS_WATCH))
		time_log(&run);
	/* Some of the frames may be stuck in a role, so they cannot be freed. */
	if (run.failed)
		return -EPERM;

	flush_tlb_all();
	__free_pages(pages, order);
	return run.length;
}

static const struct kernel_param_ops calls_ops = { .get = time_calls };

module_param_cb(calls, &calls_ops, NULL, 0400);
