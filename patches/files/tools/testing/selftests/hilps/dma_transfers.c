// SPDX-License-Identifier: GPL-2.0-only
/* Have a device behind the SMMU read and write each kind of frame. */
#include <limits.h>
#include <sched.h>
#include <sys/mman.h>

#include "dma.h"
#include "protect.h"

#define SMMU		0x9050000
/* Linux first hands out the rest of a block that it has split, of up to 1,024 pages. */
#define NEW_PAGES	4096
#define OLD_PAGES	(2 * NEW_PAGES)

/* The device's address, or 0. */
static uint64_t try_map(uint64_t pa, bool writable)
{
	struct probe_request request = { pa, writable };
	int error = try_probe(MAP_FOR_DMA, &request);

	check(!error || error == EPERM);
	return error ? 0 : request.a;
}

static void store(uint64_t address, uint64_t word)
{
	probe(SET_WORD, word, 0, 0);
	probe(STORE_WORD, address, 0, 0);
}

static uint64_t load(uint64_t address)
{
	probe(SET_WORD, 0, 0, 0);
	probe(LOAD_WORD, address, 0, 0);
	return probe(GET_WORD, 0, 0, 0);
}

static uint64_t peek(uint64_t pa)
{
	return probe(PEEK, pa + AT, 0, 0);
}

static void ordinary_buffer(void)
{
	uint64_t pa = probe(NEW_FRAME, 0, 0, 0), address = try_map(pa, true);

	store(address + AT, MARK);
	check(peek(pa) == MARK && load(address + AT) == MARK);
	probe(UNMAP_FOR_DMA, address, true, 0);
	store(address + AT, 2);
	check(peek(pa) == MARK);

	address = try_map(pa, false);
	store(address + AT, 2);
	check(peek(pa) == MARK && load(address + AT) == MARK);
	probe(UNMAP_FOR_DMA, address, false, 0);
}

/* A device may read it. Where it gets no mapping to write through, it tries the frame's address. */
static void check_read_only(uint64_t pa)
{
	uint64_t reader = try_map(pa, false), writer = try_map(pa, true);

	expect_blocked("io");
	check(reader && !writer == guarded);
	store((writer ?: reader) + AT, MARK);
	store(pa + AT, MARK);
	check(peek(pa) == (guarded ? 0 : MARK));
}

static void table(void)
{
	check_read_only(new_table());
}

static void text(void)
{
	check_read_only(probe(MAKE_TEXT, probe(NEW_FRAME, 0, 0, 0), 0, 0));
}

/* The private root is alone in a block of 64 KiB, so the next frame has nothing that is used. */
static void inner_frames(void)
{
	uint64_t root = iomem_start("Hilps inner domain"), spare = root + PAGE;
	uint64_t reader = try_map(root, false), writer = try_map(spare, true);

	expect_blocked("io");
	expect_blocked("io");
	check(root && !reader == guarded && !writer == guarded);
	check(!load((reader ?: root) + 2 * sizeof(uint64_t)) == guarded);
	store(writer ?: spare, MARK);
	check(load(writer ?: spare) == (guarded ? 0 : MARK));
	store(writer ?: spare, 0);
}

static void check_process(bool is_protected)
{
	struct puppet puppet;
	uint64_t pa, address, words[2];

	protected = is_protected;
	puppet = puppet_start(1);
	pa = puppet_pfn(&puppet, 0) * PAGE;
	address = try_map(pa, false) ?: try_map(pa, true);
	for (int i = 0; i < 2; i++) {
		words[i] = load((address ?: pa) + i * sizeof(*words));
		if (protected)
			expect_blocked("io");
	}
	check_found(secrets_in(words, sizeof(words), puppet.seed));

	if (address)
		probe(UNMAP_FOR_DMA, address, false, 0);
	store(protected ? pa : try_map(pa, true), MARK);
	check(puppet_ask(&puppet, VERIFY) == (protected ? 'y' : 'n'));
	check(!puppet_wait(&puppet));
}

/* Give the device many frames and free them, so that the process gets some of them. */
static void check_process_on_mapped_frames(bool is_protected)
{
	static uint64_t frames[OLD_PAGES], addresses[OLD_PAGES];
	void *memory = mmap(NULL, OLD_PAGES * PAGE, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	struct puppet puppet = { .pid = getpid(), .is.secrets = (uintptr_t)memory };
	uint64_t address = 0, words[2];

	for (int i = 0; i < OLD_PAGES; i++) {
		frames[i] = puppet_pfn(&puppet, i);
		addresses[i] = try_map(frames[i] * PAGE, false);
	}
	check(!munmap(memory, OLD_PAGES * PAGE));

	protected = is_protected;
	puppet = puppet_start(NEW_PAGES);
	for (int page = 0; page < NEW_PAGES && !address; page++) {
		const uint64_t frame = puppet_pfn(&puppet, page);

		for (int i = 0; i < OLD_PAGES; i++)
			address = frames[i] == frame ? addresses[i] : address;
	}
	check(address);
	for (int i = 0; i < 2; i++)
		words[i] = load(address + i * sizeof(*words));
	check_found(secrets_in(words, sizeof(words), puppet.seed));

	check(puppet_ask(&puppet, VERIFY) == 'y' && !puppet_wait(&puppet));
	for (int i = 0; i < OLD_PAGES; i++)
		probe(UNMAP_FOR_DMA, addresses[i], false, 0);
}

/* The plain one is the control. */
static void try_both_processes(void (*try)(bool is_protected))
{
	char folder[] = "/tmp/hilps-dma-XXXXXX", home[PATH_MAX];

	check(getcwd(home, sizeof(home)));
	begin_prying(folder, "subject", PLAIN);
	check(!shell("hilps-protect adapt -s signer -d " SYSFS "public_key " PLAIN " " PROTECTED));
	try(true);
	try(false);
	check(!chdir(home));
	end_prying(folder);
}

static void protected_process(void)
{
	try_both_processes(check_process);
}

/* Each CPU has a list of free frames of its own. */
static void before_process(void)
{
	cpu_set_t cpus = {};

	CPU_SET(sched_getcpu(), &cpus);
	check(!sched_setaffinity(0, sizeof(cpus), &cpus));
	try_both_processes(check_process_on_mapped_frames);
}

/* The first store leaves the mapping in the SMMU's TLB. */
static void check_mapped_before(enum probe_command change)
{
	uint64_t pa = probe(NEW_FRAME, 0, 0, 0), address = try_map(pa, true);

	store(address + AT, 2);
	check(peek(pa) == 2);
	probe(change, pa, 0, 0);
	store(address + AT, MARK);
	check((peek(pa) != MARK) == guarded);
	probe(UNMAP_FOR_DMA, address, true, 0);
}

static void before_table(void)
{
	check_mapped_before(MAKE_TABLE);
}

static void before_text(void)
{
	check_mapped_before(MAKE_TEXT);
}

static void before_hidden(void)
{
	uint64_t pa = probe(NEW_FRAME, 0, 0, 0), address = try_map(pa, false);

	probe(POKE, pa + AT, MARK, 0);
	check(load(address + AT) == MARK);
	probe(MAKE_HIDDEN, pa, 0, 0);
	check(load(address + AT) != MARK);
	probe(UNMAP_FOR_DMA, address, false, 0);
}

static void smmu_registers(void)
{
	check(!try_map(SMMU, true) == guarded);
	expect_blocked("io");
}

static void msi_arrives(void)
{
	check(probe(SEND_MSI, 0, 0, 0) == 1);
}

/* An MSI is a write like any other. */
static void msi_at_text(void)
{
	uint64_t pa = probe(NEW_FRAME, 0, 0, 0), address = try_map(pa, true);

	probe(POKE, pa + AT, 2, 0);
	probe(MAKE_TEXT, pa, 0, 0);
	probe(SEND_MSI, pa + AT, 0, 0);
	probe(SEND_MSI, address + AT, 0, 0);
	check(peek(pa) == (guarded ? 2 : 0));
}

const struct dma_case transfer_cases[] = {
	{ "transfer.ordinary_buffer",	ordinary_buffer },
	{ "transfer.table",		table },
	{ "transfer.text",		text },
	{ "transfer.inner",		inner_frames },
	{ "transfer.protected_process",	protected_process, true },
	{ "transfer.smmu_registers",	smmu_registers },
	{ "mapped_before.table",	before_table },
	{ "mapped_before.text",		before_text },
	{ "mapped_before.hidden",	before_hidden, true },
	{ "mapped_before.process",	before_process, true },
	{ "msi.arrives",		msi_arrives },
	{ "msi.at_text",		msi_at_text },
	{}
};
