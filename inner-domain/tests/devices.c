// SPDX-License-Identifier: GPL-2.0-only
#include "devices.h"

static void write_at_boot(enum io_device device, u64 offset, u64 value, u64 size)
{
	const u64 args[] = { HILPS_DMA(HILPS_DMA_WRITE, device, size), offset, value };

	EXPECT(!machine_call(0, HILPS_CALL_IO, args).status);
}

void start_with_devices(enum hilps_mode boot_mode)
{
	kernel_start(boot_mode);
	for (; pool_frames < NR_FRAMES + BUFFERS; pool_frames++)
		must(CALL(SET_ENTRY, linear_entry(POOL(pool_frames)),
			  page(POOL(pool_frames), KERNEL_RW)));
	io_attach();
	write_at_boot(IO_GICR, 0x70, PROPERTIES, 8);
	write_at_boot(IO_GICR, 0x78, PENDING, 8);
	write_at_boot(IO_GICR, 0x0, 1, 4);
	write_at_boot(IO_ITS, 0x100, ITS_TABLE | 1ULL << 62, 8);
	write_at_boot(IO_ITS, 0x80, BUFFER(FIRST_BUFFER) | 1ULL << 63, 8);
	write_at_boot(IO_ITS, 0x0, 1, 4);
	machine.quiet = true;
}

void boot_with_devices(enum hilps_mode boot_mode)
{
	start_with_devices(boot_mode);
	enter(HILPS_CALL_LOCK_DOWN, boot_registers[HILPS_REG_TCR], 0, 0);
	EXPECT(!last_status);
}

void new_domain(u64 number)
{
	EXPECT(!DMA(NEW_DOMAIN, IO_SMMU, 0, number, free_frame()) && !last_status);
}

void attach(u64 number, u64 stream)
{
	while (DMA(ATTACH, number, 0, stream, 0) == HILPS_DMA_NEEDS_FRAME)
		EXPECT(!DMA(GROW_STREAMS, IO_SMMU, 0, stream, free_frame()));
	EXPECT(!last_status);
}

bool map_for_dma(u64 number, u64 iova, u64 pa, u64 count, bool writable)
{
	while (DMA(MAP, number, count, iova, pa | writable) == HILPS_DMA_NEEDS_FRAME)
		if (DMA(GROW, number, 0, iova, free_frame()))
			return false;
	return !is_refusal(last_status);
}

unsigned int end_domain(u64 number)
{
	unsigned int count = 0;
	u64 result;

	do {
		result = DMA(END_DOMAIN, number, 0, 0, 0);
		EXPECT((result & HILPS_DMA_HAS_FRAME) && has_alias(result & -FRAME));
		count++;
	} while (!(result & HILPS_DMA_ENDED));
	return count;
}

bool make_table(u64 pa)
{
	*arguments() = pa;
	enter(HILPS_CALL_CLAIM_TABLES, 1, HILPS_ROLE_USER_L3, 0);
	return !last_status;
}

bool unmake_table(u64 pa)
{
	*arguments() = pa;
	enter(HILPS_CALL_RELEASE_TABLES, 1, 0, 0);
	return !last_status;
}
