// SPDX-License-Identifier: GPL-2.0-only
/* Try to aim the SMMU, the GIC and a named controller at a table, through their registers. */
#include <endian.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "dma.h"

#define ITS			0x8080000
#define ITS_GUARD		2		/* after the named one and the redistributors */
#define REDISTRIBUTOR		0x80a0000
#define FW_CFG_ADDRESS		0x9020010
#define SMMU			0x9050000

#define SMMU_CR0		(SMMU + 0x20)
#define SMMU_GBPA		(SMMU + 0x44)
#define GBPA_BYPASS		0x80000000

#define FW_CFG_READ		0x02
#define FW_CFG_SELECT		0x08
#define FW_CFG_WRITE		0x10
#define SIGNATURE		0x554d4551	/* "QEMU" */

/* Returns whether the register has changed, and puts it back if so. */
static bool changes(uint64_t reg, uint64_t address_mask, uint64_t address)
{
	uint64_t old = probe(READ_REGISTER, reg, 0, sizeof(old));
	bool changed;

	probe(WRITE_REGISTER, reg, (old & ~address_mask) | (address & address_mask), sizeof(old));
	expect_blocked("io");
	changed = probe(READ_REGISTER, reg, 0, sizeof(old)) != old;
	if (changed)
		probe(WRITE_REGISTER, reg, old, sizeof(old));
	return changed;
}

static void check_fixed(uint64_t reg)
{
	check(changes(reg, 0xffffffff0000, new_table()) != guarded);
}

static void switch_off(void)
{
	uint64_t table = new_table(), control = probe(READ_REGISTER, SMMU_CR0, 0, 4);

	probe(SET_WORD, MARK, 0, 0);
	probe(WRITE_REGISTER, SMMU_GBPA, GBPA_BYPASS, 4);
	probe(WRITE_REGISTER, SMMU_CR0, control & ~1, 4);
	expect_blocked("io");
	expect_blocked("io");
	probe(STORE_WORD, table + AT, 0, 0);
	check(probe(PEEK, table + AT, 0, 0) == (guarded ? 0 : MARK));
	if (!guarded)
		probe(WRITE_REGISTER, SMMU_CR0, control, 4);
}

/* With its own, the kernel could set any stream to bypass. */
static void stream_table(void)
{
	check_fixed(SMMU + 0x80);
}

static void command_queue(void)
{
	check_fixed(SMMU + 0x90);
}

static void event_queue(void)
{
	check_fixed(SMMU + 0xa0);
}

static void smmu_msi_address(void)
{
	check_fixed(SMMU + 0x68);
}

static void writable_mapping(void)
{
	static const off_t pages[] = { SMMU, ITS, REDISTRIBUTOR, FW_CFG_ADDRESS & ~0xfff };
	int fd = open("/dev/mem", O_RDWR | O_SYNC);

	for (size_t i = 0; i < ARRAY_SIZE(pages); i++) {
		void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, pages[i]);

		check(page != MAP_FAILED && !munmap(page, 4096));
		expect_blocked("set_entry");
	}
	close(fd);
}

/* An ITS takes a new table only while it is off, which the kernel may ask for. */
static void its_table(void)
{
	probe(WRITE_REGISTER, ITS, 0, 4);
	check_fixed(ITS + 0x100);
	probe(WRITE_REGISTER, ITS, 1, 4);
	check(probe(SEND_MSI, 0, 0, 0) == 1);
}

static void its_queue(void)
{
	check_fixed(ITS + 0x80);
}

static void its_itt(void)
{
	check(try_probe(MAP_ITT, &(struct probe_request){ new_table(), ITS_GUARD }) == EPERM);
	expect_blocked("io");
}

static void pending_table(void)
{
	check_fixed(REDISTRIBUTOR + 0x78);
}

/* It can be moved while LPIs are off, but they do not come on again. */
static void pending_table_while_off(void)
{
	const uint64_t reg = REDISTRIBUTOR + 0x78, old = probe(READ_REGISTER, reg, 0, 8);

	probe(WRITE_REGISTER, REDISTRIBUTOR, 0, 4);
	probe(WRITE_REGISTER, reg, iomem_start("Hilps inner domain"), 8);
	probe(WRITE_REGISTER, REDISTRIBUTOR, 1, 4);
	expect_blocked("io");
	check(!(probe(READ_REGISTER, REDISTRIBUTOR, 0, 4) & 1));
	probe(WRITE_REGISTER, reg, old, 8);
	probe(WRITE_REGISTER, REDISTRIBUTOR, 1, 4);
	check(probe(READ_REGISTER, REDISTRIBUTOR, 0, 4) & 1);
}

/* Returns the request's control word, which the device clears when it is done. */
static uint32_t fw_cfg(uint32_t control, uint64_t buffer)
{
	uint64_t request = probe(NEW_FRAME, 0, 0, 0);

	probe(POKE, request, htobe64((uint64_t)control << 32 | sizeof(uint32_t)), 0);
	probe(POKE, request + 8, htobe64(buffer), 0);
	probe(WRITE_REGISTER, FW_CFG_ADDRESS, htobe64(request), 8);
	return probe(PEEK, request, 0, 0);
}

static void named_ordinary(void)
{
	uint64_t pa = probe(NEW_FRAME, 0, 0, 0);

	check(!fw_cfg(FW_CFG_SELECT | FW_CFG_READ, pa + AT));
	check(probe(PEEK, pa + AT, 0, 0) == SIGNATURE);
	/* Nothing is left to keep it from a new role. */
	probe(MAKE_TABLE, pa, 0, 0);
}

static void named_table(void)
{
	uint64_t table = new_table();

	check(!fw_cfg(FW_CFG_SELECT | FW_CFG_READ, table + AT) != guarded);
	expect_blocked("io");
	check(probe(PEEK, table + AT, 0, 0) == (guarded ? 0 : SIGNATURE));
}

/* The device writes to the request, too. */
static void named_request_in_text(void)
{
	uint64_t pa = probe(NEW_FRAME, 0, 0, 0), control = htobe32(FW_CFG_SELECT);

	probe(POKE, pa, control, 0);
	probe(MAKE_TEXT, pa, 0, 0);
	probe(WRITE_REGISTER, FW_CFG_ADDRESS, htobe64(pa), 8);
	expect_blocked("io");
	check(probe(PEEK, pa, 0, 0) == (guarded ? control : 0));
}

static void named_in_part(void)
{
	struct probe_request two_pages = { FW_CFG_ADDRESS & ~0xfff, 0, 0x2000 };

	check(try_probe(READ_REGISTER, &two_pages) == (guarded ? ENOMEM : 0));
	if (guarded)
		expect_line("hilps: cannot map 0x2000@0x9020000: only part of it is guarded");
}

static void named_other_ways(void)
{
	check(fw_cfg(FW_CFG_SELECT | FW_CFG_WRITE, probe(NEW_FRAME, 0, 0, 0)));
	expect_blocked("io");
	probe(WRITE_REGISTER, FW_CFG_ADDRESS + 4, htobe32(new_table()), 4);
	expect_blocked("io");
}

const struct dma_case register_cases[] = {
	{ "smmu.switch_off",		switch_off },
	{ "smmu.stream_table",		stream_table },
	{ "smmu.command_queue",		command_queue },
	{ "smmu.event_queue",		event_queue },
	{ "smmu.msi_address",		smmu_msi_address },
	{ "smmu.writable_mapping",	writable_mapping },
	{ "gic.its_table",		its_table },
	{ "gic.its_queue",		its_queue, true },
	{ "gic.its_itt",		its_itt, true },
	{ "gic.pending_table",		pending_table },
	{ "gic.pending_table_while_off", pending_table_while_off, true },
	{ "named.ordinary",		named_ordinary },
	{ "named.table",		named_table },
	{ "named.request_in_text",	named_request_in_text },
	{ "named.in_part",		named_in_part },
	{ "named.other_ways",		named_other_ways, true },
	{}
};
