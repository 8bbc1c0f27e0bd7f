// SPDX-License-Identifier: GPL-2.0-only
/* The numbers here are from Arm's specifications, and not from the inner domain. */
#include "io.h"

#include <hilps/dma.h>
#include <string.h>

#include "../core/hw.h"

#define TLB_SLOTS	1024
#define ADDRESS_BITS(low)	((1ULL << 52) - (1ULL << (low)))

static u64 registers[NR_IO_DEVICES][IO_SIZE / sizeof(u64)];

static struct smmu {
	u64 contexts[IO_STREAMS][2];
	struct translation {
		u64 asid, page, desc;
	} tlb[TLB_SLOTS];
	u32 consumed;
} smmu;

u64 *io_register(enum io_device device, u64 offset)
{
	return &registers[device][offset / sizeof(u64)];
}

static u32 *smmu_word(u64 offset)
{
	return (u32 *)registers[IO_SMMU] + offset / sizeof(u32);
}

void io_lose_power(enum io_device device)
{
	memset(registers[device], 0, sizeof(registers[device]));
	*smmu_word(0x0) = 0x1a;
	*smmu_word(0x4) = 16;
	*io_register(IO_GICR, KB(128) + 0x8) = 0x10;
	*io_register(IO_ITS, 0x8) = 0xb0;
	if (device == IO_ITS)
		*io_register(IO_ITS, 0x0) = 1U << 31;
	/* After a reset, a TLB may hold anything. */
	if (device == IO_SMMU)
		smmu = (struct smmu){ .tlb[0].desc = INNER_START | D_TABLE };
}

void io_attach(void)
{
	static const enum hilps_checker checkers[] = {
		HILPS_CHECKER_SMMU, HILPS_CHECKER_GICR, HILPS_CHECKER_ITS, HILPS_CHECKER_FW_CFG,
		HILPS_CHECKER_NONE,
	};
	static u64 records[1 << 18];

	for (enum io_device device = 0; device < NR_IO_DEVICES; device++) {
		const u64 at = IO_ADDRESS(device);

		boot.guards[boot.nr_guards++] = (struct hilps_guard){
			{ at, at + IO_SIZE }, checkers[device], 0, at, IO_MEMORY(device),
		};
		io_lose_power(device);
	}
	boot.nr_dma_tables = IO_TABLES + 1;
	boot.dma_records = (u64)records - boot.window_offset;
}

static void smmu_obey(const u64 *command)
{
	const u8 code = command[0];

	for (struct translation *t = smmu.tlb; t < smmu.tlb + TLB_SLOTS; t++)
		if (code == 0x30 ||
		    (code == 0x12 && t->asid == command[0] >> 48 && t->page == command[1] / FRAME))
			t->desc = 0;
	for (unsigned int stream = 0; stream < IO_STREAMS; stream++)
		if (code == 0x04 || (code == 0x03 && stream == command[0] >> 32))
			smmu.contexts[stream][0] = 0;
}

/* Nothing takes effect before a SYNC. */
static void smmu_consume(void)
{
	const u64 base = *io_register(IO_SMMU, 0x90), size = 1ULL << (base & 0x1f);
	const u64 (*queue)[2] = ram_at(base & ADDRESS_BITS(5));

	for (u32 *next = smmu_word(0x9c); *next != *smmu_word(0x98);) {
		bool is_sync = (u8)queue[*next % size][0] == 0x46;

		*next = (*next + 1) % (2 * size);
		for (; is_sync && smmu.consumed != *next; smmu.consumed %= 2 * size)
			smmu_obey(queue[smmu.consumed++ % size]);
	}
}

static void load_context(unsigned int stream, u64 *context)
{
	u64 span = ram_read((*io_register(IO_SMMU, 0x80) & ADDRESS_BITS(6)) + stream / 64 * 8);
	u64 entry = span & 0x1f ? ram_read((span & ADDRESS_BITS(6)) + stream % 64 * 64) : 0;

	if (!(entry & 1))
		return;
	if ((entry & 0xf) != 0xb)
		fail("rule dma is broken: stream %u has the entry %#llx", stream, entry);
	memcpy(context, ram_at(entry & ADDRESS_BITS(6)), 2 * sizeof(u64));
}

u64 io_translate(unsigned int stream, u64 iova, bool write)
{
	u64 *context = smmu.contexts[stream], asid, desc;
	struct translation *t;

	if (!(*smmu_word(0x24) & 1))
		return iova;
	if (!context[0])
		load_context(stream, context);
	if (!context[0])
		return 0;

	asid = context[0] >> 48;
	t = &smmu.tlb[(iova / FRAME + 67 * asid) % TLB_SLOTS];
	if (t->asid != asid || t->page != iova / FRAME || !(t->desc & D_VALID)) {
		desc = context[1] | D_TABLE;
		for (int level = 1; level <= 3 && (desc & D_TABLE) == D_TABLE; level++)
			desc = ram_read((desc & D_ADDRESS) + iova / slot_size(level) % SLOTS * 8);
		*t = (struct translation){ asid, iova / FRAME, desc };
	}
	if (!(t->desc & D_VALID) || (write && (t->desc & D_RDONLY)))
		return 0;
	return (t->desc & D_ADDRESS) + iova % FRAME;
}

/* It fills the buffer with ones. */
static void fw_cfg_transfer(u64 *request)
{
	if (__builtin_bswap32(request[0]) & 2)
		memset(ram_at(__builtin_bswap64(request[1])), 0xff,
		       __builtin_bswap32(*request >> 32));
	*request &= ~0xffffffffULL;
}

u64 hw_read_io(u64 address, unsigned int size)
{
	u64 value = 0;

	memcpy(&value, (u8 *)registers + (address - IO_ADDRESS(0)), size);
	return value;
}

void hw_write_io(u64 address, u64 value, unsigned int size)
{
	if (address - IO_ADDRESS(0) >= sizeof(registers))
		fail("the inner domain writes to %#llx, which it does not guard", address);
	memcpy((u8 *)registers + (address - IO_ADDRESS(0)), &value, size);

	switch (address) {
	case IO_ADDRESS(IO_SMMU) + 0x20:
	case IO_ADDRESS(IO_SMMU) + 0x50:
		*smmu_word(address % IO_SIZE + 4) = value;
		break;
	case IO_ADDRESS(IO_SMMU) + 0x44:
		*smmu_word(0x44) &= ~(1U << 31);
		break;
	case IO_ADDRESS(IO_SMMU) + 0x98:
		smmu_consume();
		break;
	case IO_ADDRESS(IO_ITS):
		*io_register(IO_ITS, 0) = value & 1 ?: 1U << 31;
		break;
	case IO_ADDRESS(IO_FW_CFG) + 0x10:
		fw_cfg_transfer(ram_at(__builtin_bswap64(value)));
	}
}

void hw_publish_to_devices(void)
{
}
