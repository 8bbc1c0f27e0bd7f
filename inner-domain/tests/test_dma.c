// SPDX-License-Identifier: GPL-2.0-only
/* The "dma" rule, for devices behind the SMMU. */
#include "devices.h"

#include <stdio.h>

#include "dice.h"

#define IOVA		0x3fe000ULL
#define DATA		BUFFER(FIRST_BUFFER)
#define MAP(pa, writable)	map_for_dma(0, IOVA, pa, 1, writable)

#define SMMU_TEST(id, boot_mode)						\
	static void id(void);							\
	TEST(dma_##id, boot_mode)						\
	{									\
		boot_with_devices(test->mode);					\
		new_domain(0);							\
		attach(0, 1);							\
		id();								\
	}									\
	static void id(void)

static bool maps(u64 pa, bool writable)
{
	bool done = MAP(pa, writable);
	u64 status = last_status;

	EXPECT(io_translate(1, IOVA, writable) == (done ? pa : 0));
	DMA(UNMAP, 0, 1, IOVA, 0);
	EXPECT(!io_translate(1, IOVA, false));
	EXPECT(done || HILPS_STATUS_RULE(status) == HILPS_RULE_DMA);
	last_status = status;
	return done;
}

SMMU_TEST(reaches_only_what_the_kernel_could, ENFORCE)
{
	EXPECT(maps(DATA, true) && maps(UART, true) && maps(IO_ADDRESS(IO_SMMU), false));
	EXPECT(maps(VMALLOC_TABLE, false) && maps(TEXT_PAGES, false));
	EXPECT(!maps(VMALLOC_TABLE, true) && !maps(TEXT_PAGES, true));
	EXPECT(!maps(INNER_START, false) && !maps(ITS_TABLE & D_ADDRESS, false));
	EXPECT(!maps(DATA | MIRROR, false) && !maps(IO_ADDRESS(IO_SMMU), true));

	/* All of a run, or none. */
	EXPECT(make_table(DATA + FRAME) && !map_for_dma(0, IOVA, DATA, 2, true));
	EXPECT(!io_translate(1, IOVA, false));
}

SMMU_TEST(is_audited_unless_the_records_depend_on_it, AUDIT)
{
	EXPECT(maps(TEXT_PAGES, true) && last_status == (HILPS_AUDITED | HILPS_RULE_DMA));
	EXPECT(!maps(VMALLOC_TABLE, true) && !maps(INNER_START, false));
	DENIED(DMA, WRITE(IO_SMMU, 0x20, 0, 4));
	EXPECT(!WRITE(IO_NONE, 0, 7, 4) && *io_register(IO_NONE, 0) == 7);
}

SMMU_TEST(is_unchecked_when_off, OFF)
{
	EXPECT(maps(VMALLOC_TABLE, true) && maps(INNER_START, true) && maps(TEXT_PAGES, true));
}

static void map_both_ways(void)
{
	EXPECT(MAP(DATA, true) && map_for_dma(0, IOVA + FRAME, DATA, 1, false));
	EXPECT(io_translate(1, IOVA, true) && io_translate(1, IOVA + FRAME, false));
}

static void expect_writer_lost(void)
{
	EXPECT(!last_status && !io_translate(1, IOVA, false));
	EXPECT(io_translate(1, IOVA + FRAME, false));
	EXPECT(DMA(LOOK_UP, 0, 0, IOVA + 8, 0) == DATA + 8);
}

SMMU_TEST(loses_a_frame_that_becomes_a_table, ENFORCE)
{
	map_both_ways();
	make_table(DATA);
	expect_writer_lost();
}

SMMU_TEST(loses_a_frame_that_becomes_text, ENFORCE)
{
	map_both_ways();
	enter(HILPS_CALL_SET_ENTRY, VMALLOC_TABLE, page(DATA, KERNEL_EXEC), 0);
	expect_writer_lost();
}

SMMU_TEST(loses_a_frame_that_is_sealed_or_hidden, ENFORCE)
{
	EXPECT(map_for_dma(0, 0, RODATA, 1, true) && io_translate(1, 0, true));
	enter(HILPS_CALL_SEAL, 0, 0, 0);
	EXPECT(!last_status && !io_translate(1, 0, true));

	map_both_ways();
	EXPECT(!protect_op(DATA, HILPS_GIVE_FRAME, 0, 0));
	EXPECT(!io_translate(1, IOVA, false) && !io_translate(1, IOVA + FRAME, false));
}

static void map_while_it_changes(const char *step)
{
	if (strcmp(step, "hw_flush_tlbs"))
		return;
	on_cpu++;
	DENIED(DMA, DMA(MAP, 0, 1, IOVA + FRAME, DATA));
	on_cpu--;
	machine.meddle = NULL;
}

SMMU_TEST(gets_no_frame_that_is_changing, ENFORCE)
{
	EXPECT(MAP(UART, false));
	machine.meddle = map_while_it_changes;
	EXPECT(!protect_op(DATA, HILPS_GIVE_FRAME, 0, 0) && !machine.meddle);
}

SMMU_TEST(keeps_a_frame_with_too_many_mappings, ENFORCE)
{
	for (u64 i = 0; i <= 64; i++)
		EXPECT(map_for_dma(0, i * FRAME, DATA, 1, true));
	DENIED(STALE, make_table(DATA));
	EXPECT(io_translate(1, 0, true) == DATA);
	DMA(UNMAP, 0, 1, 7 * FRAME, 0);
	EXPECT(make_table(DATA) && !io_translate(1, 0, true));
}

SMMU_TEST(never_bypasses, ENFORCE)
{
	EXPECT(MAP(DATA, true) && !io_translate(2, IOVA, false) && !io_translate(100, DATA, false));
	DENIED(DMA, WRITE(IO_SMMU, 0x20, 0, 4));
	DENIED(DMA, enter(HILPS_CALL_SET_ENTRY, VMALLOC_TABLE,
			  page(IO_ADDRESS(IO_SMMU), KERNEL_DIRTY), 0));

	io_lose_power(IO_SMMU);
	machine_restart_cpu(0, HILPS_START_COLD);
	EXPECT(!io_translate(1, 0, false));
	EXPECT(io_translate(1, IOVA, true) == DATA && !io_translate(2, DATA, false));
}

SMMU_TEST(domain_ends_whole, ENFORCE)
{
	EXPECT(MAP(DATA, true) && map_for_dma(0, GB(5), DATA, 1, true));
	EXPECT(io_translate(1, IOVA, true));
	DENIED(CALL, DMA(END_DOMAIN, 0, 0, 0, 0));
	DMA(DETACH, IO_SMMU, 0, 1, 0);
	EXPECT(!io_translate(1, IOVA, true) && DMA(END_DOMAIN, 0, 0, 0, 0));
	DENIED(CALL, DMA(ATTACH, 0, 0, 1, 0));
	EXPECT(end_domain(0) == 6);

	/* The next one has the same ASID. */
	new_domain(0);
	attach(0, 1);
	EXPECT(!io_translate(1, IOVA, true) && make_table(DATA));
}

SMMU_TEST(call_with_a_malformed_argument, ENFORCE)
{
	const u64 frame = free_frame();

	DENIED(CALL, DMA(LOOK_UP, 1, 0, 0, 0));
	DENIED(CALL, DMA(LOOK_UP, HILPS_MAX_DOMAINS, 0, 0, 0));
	DENIED(CALL, DMA(READ_EVENT, IO_ITS, 0, 0, 0));
	DENIED(CALL, DMA(ITS_COMMAND, IO_SMMU, 0, 0, 0));
	DENIED(CALL, DMA(WRITE, NR_IO_DEVICES, 4, 0, 0));
	DENIED(CALL, DMA(ATTACH, 0, 0, 1 << 16, 0));
	DENIED(CALL, DMA(GROW, 0, 0, 0, UART));
	DENIED(TABLES, DMA(GROW, 0, 0, 0, VMALLOC_TABLE));
	DENIED(CALL, DMA(NEW_DOMAIN, IO_SMMU, 0, 0, frame));
	DENIED(CALL, DMA(NEW_DOMAIN, IO_SMMU, 0, 256, frame));
	EXPECT(has_alias(frame) && MAP(DATA, true));

	DENIED(CALL, MAP(DATA, true));
	DENIED(CALL, DMA(MAP, 0, 3, IOVA, DATA));
	DENIED(CALL, DMA(UNMAP, 0, 0, IOVA, 0));
	DENIED(CALL, DMA(UNMAP, 0, HILPS_MAX_DMA_PAGES + 1, 0, 0));
	DENIED(CALL, DMA(UNMAP, 0, 1, IOVA | 1ULL << HILPS_IOVA_BITS, 0));
	for (u64 i = 1; i < IO_TABLES; i++)
		EXPECT(map_for_dma(0, MB(2) * (i + 1), DATA, 1, true));
	DENIED(CALL, map_for_dma(0, MB(100), DATA, 1, true));
}

TEST(dma_has_no_smmu_before_lock_down, ENFORCE)
{
	start_with_devices(test->mode);
	DENIED(CALL, DMA(DETACH, IO_SMMU, 0, 1, 0));
}

#define DOMAINS		3
#define PAGES		6
#define FRAMES		4

static const unsigned int streams[] = { 0, 1, 100 };

static struct model {
	int domain_of[COUNT(streams)];		/* plus 1, or 0 */
	struct mapping {
		u64 pa;
		bool writable, lost;
	} mappings[DOMAINS][PAGES];
	enum { IS_DATA, IS_TABLE, IS_HIDDEN } roles[FRAMES];
	u64 losses;
} model;

static void change_role(unsigned int n)
{
	const u64 pa = DATA + n * FRAME;
	int old = model.roles[n], new = old ? IS_DATA : 1 + below(2);

	model.roles[n] = new;
	if (old == IS_HIDDEN)
		machine_reveal(0, pa);
	else if (new == IS_HIDDEN)
		EXPECT(!machine_hide(0, pa, 16, 0).status);
	else
		EXPECT(old ? unmake_table(pa) : make_table(pa));

	for (int i = 0; i < DOMAINS * PAGES; i++) {
		struct mapping *m = &model.mappings[i / PAGES][i % PAGES];

		if (m->pa == pa && !m->lost && (new == IS_HIDDEN || (new && m->writable))) {
			m->lost = true;
			model.losses++;
		}
	}
}

static void renew_domain(int domain)
{
	for (size_t i = 0; i < COUNT(streams); i++) {
		if (model.domain_of[i] == domain + 1) {
			DMA(DETACH, IO_SMMU, 0, streams[i], 0);
			model.domain_of[i] = 0;
		}
	}
	end_domain(domain);
	new_domain(domain);
	memset(model.mappings[domain], 0, sizeof(model.mappings[domain]));
}

static void step(void)
{
	const unsigned int domain = below(DOMAINS), index = below(PAGES), n = below(FRAMES);
	const unsigned int stream = below(COUNT(streams));
	struct mapping *m = &model.mappings[domain][index], new = { DATA + n * FRAME, one_in(2) };
	bool allowed = !m->pa && model.roles[n] < (new.writable ? IS_TABLE : IS_HIDDEN);

	if (one_in(200)) {
		renew_domain(domain);
	} else if (one_in(20)) {
		attach(domain, streams[stream]);
		model.domain_of[stream] = domain + 1;
	} else if (one_in(8)) {
		change_role(n);
	} else if (one_in(3)) {
		DMA(UNMAP, domain, 1, IOVA + index * FRAME, 0);
		*m = (struct mapping){};
	} else {
		EXPECT(map_for_dma(domain, IOVA + index * FRAME, new.pa, 1, new.writable) ==
		       allowed);
		*m = allowed ? new : *m;
	}
}

/* This also fills the SMMU's caches. */
static void check_streams(void)
{
	for (size_t i = 0; i < COUNT(streams) * PAGES; i++) {
		const u64 stream = streams[i / PAGES], iova = IOVA + i % PAGES * FRAME;
		const int domain = model.domain_of[i / PAGES];
		struct mapping m = domain ? model.mappings[domain - 1][i % PAGES] :
					    (struct mapping){};

		EXPECT(io_translate(stream, iova, false) == (m.lost ? 0 : m.pa));
		EXPECT(io_translate(stream, iova, true) == (m.lost || !m.writable ? 0 : m.pa));
	}
}

TEST(dma_random, ENFORCE)
{
	const u64 steps = setting("CALLS", 1000000) / 50;

	dice = setting("SEED", 1);
	boot_with_devices(test->mode);
	for (int domain = 0; domain < DOMAINS; domain++)
		new_domain(domain);
	for (u64 i = 0; i < steps; i++) {
		step();
		check_streams();
	}
	printf("# %llu steps, in which devices lost %llu mappings\n", steps, model.losses);
	EXPECT(steps < 1000 || model.losses);
}
