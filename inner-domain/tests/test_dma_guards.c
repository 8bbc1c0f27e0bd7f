// SPDX-License-Identifier: GPL-2.0-only
/* The "dma" rule, for the GIC and for a named controller. */
#include "devices.h"

#define DATA		BUFFER(16)
#define SECOND		KB(128)		/* the other redistributor */
#define VALID		(1ULL << 63)

#define GUARD_TEST(id)								\
	static void id(void);							\
	TEST(dma_##id, ENFORCE)							\
	{									\
		boot_with_devices(test->mode);					\
		id();								\
	}									\
	static void id(void)

GUARD_TEST(write_is_one_aligned_access_within_its_guard)
{
	DENIED(DMA, WRITE(IO_NONE, 0, 1, 4));
	DENIED(CALL, WRITE(IO_GICR, 0x74, 0, 8));
	DENIED(CALL, WRITE(IO_GICR, 0x60, 0, 32));
	DENIED(CALL, WRITE(IO_GICR, 0x6f, 0, 3));
	DENIED(CALL, WRITE(IO_GICR, IO_SIZE, 0, 4));
	EXPECT(WRITE(IO_GICR, KB(64) + 0x100, 7, 4) && *io_register(IO_GICR, KB(64) + 0x100) == 7);
}

static bool enables(u64 properties, u64 pending)
{
	*io_register(IO_GICR, SECOND + 0x70) = properties;
	EXPECT(WRITE(IO_GICR, SECOND + 0x78, pending, 8));
	return WRITE(IO_GICR, SECOND, 1, 4);
}

GUARD_TEST(redistributor_keeps_to_ordinary_frames)
{
	DENIED(STALE, make_table(PENDING));
	DENIED(STALE, make_table(BUFFER(2)));
	DENIED(DMA, WRITE(IO_GICR, 0x78, DATA, 8));
	DENIED(DMA, WRITE(IO_GICR, SECOND + 0x7c, 0, 4));
	DENIED(DMA, WRITE(IO_GICR, SECOND + 0x70, VMALLOC_TABLE | 13, 8));
	EXPECT(WRITE(IO_GICR, SECOND + 0x70, PROPERTIES, 8));
	EXPECT(WRITE(IO_GICR, SECOND + 0x78, DATA | VALID, 8));
	EXPECT(*io_register(IO_GICR, SECOND + 0x78) == DATA);

	DENIED(DMA, enables(PROPERTIES, VMALLOC_TABLE));
	DENIED(DMA, enables(HIGH_RAM | 16, DATA));
	DENIED(DMA, enables(BUFFER(2) | 13, DATA));
	EXPECT(!*io_register(IO_GICR, SECOND) && make_table(DATA) && unmake_table(DATA));
	EXPECT(enables(PROPERTIES, DATA));
	DENIED(STALE, make_table(DATA));
}

GUARD_TEST(its_keeps_its_tables_and_our_queue)
{
	const u64 queue = *io_register(IO_ITS, 0x80);

	EXPECT(*io_register(IO_ITS, 0x100) == ITS_TABLE && !has_alias(BUFFER(3)));
	EXPECT((queue & D_ADDRESS) == IO_MEMORY(IO_ITS));
	DENIED(DMA, WRITE(IO_ITS, 0x80, DATA | VALID, 8));
	DENIED(DMA, WRITE(IO_ITS, 0x88, 0x20, 8));
	DENIED(DMA, WRITE(IO_ITS, 0x104, 0, 4));
	DENIED(DMA, WRITE(IO_ITS, 0x100, DATA | VALID, 8));

	/* As Linux brings it back after a suspend. */
	io_lose_power(IO_ITS);
	EXPECT(WRITE(IO_ITS, 0x100, ITS_TABLE, 8));
	DENIED(DMA, WRITE(IO_ITS, 0, 1, 4));
	EXPECT(WRITE(IO_ITS, 0x80, DATA | VALID, 8) && *io_register(IO_ITS, 0x80) == queue);
	*io_register(IO_ITS, 0x100) = DATA | VALID;
	DENIED(DMA, WRITE(IO_ITS, 0, 1, 4));
	EXPECT(WRITE(IO_ITS, 0x100, ITS_TABLE, 8) && WRITE(IO_ITS, 0, 1, 4));
}

static bool queues(u64 first, u64 second, u64 third)
{
	memcpy(arguments(), (u64[]){ first, second, third, 0 }, 4 * sizeof(u64));
	DMA(ITS_COMMAND, IO_ITS, 0, 0, 0);
	return !last_status;
}

GUARD_TEST(its_takes_no_address_in_a_command)
{
	const u64 arena = IO_MEMORY(IO_ITS) + KB(64), last = HILPS_ITT_ARENA - 0x100;

	*(u64 *)ram_at(arena + last + 16) = 1;
	EXPECT(queues(8, 0, last | VALID) && !ram_read(arena + last + 16));
	EXPECT(ram_read(IO_MEMORY(IO_ITS) + 16) == ((arena + last) | VALID));
	EXPECT(last_clean.start == IO_MEMORY(IO_ITS) && clean_before.start == arena + last);
	DENIED(DMA, queues(8, 4, last | VALID));
	DENIED(DMA, queues(8, 11, VALID));
	DENIED(DMA, queues(8, 0, VMALLOC_TABLE | VALID));
	DENIED(DMA, queues(0x29, 0, VALID));

	*io_register(IO_ITS, 0x8) |= 1 << 19;
	DENIED(DMA, queues(9, 0, VMALLOC_TABLE | VALID));
	DENIED(DMA, queues(5, 0, VMALLOC_TABLE));
	DENIED(DMA, queues(14, 0, IO_ADDRESS(IO_GICR)));
	EXPECT(queues(9, 0, IO_ADDRESS(IO_GICR) | VALID) && *io_register(IO_ITS, 0x88) == 0x40);

	*io_register(IO_ITS, 0x90) = 0x60;
	DENIED(CALL, queues(3, 0, 0));
}

static void expect_no_lock_down(enum io_device device, u64 offset, u64 value)
{
	start_with_devices(HILPS_MODE_ENFORCE);
	*io_register(device, offset) = value;
	DENIED(DMA, enter(HILPS_CALL_LOCK_DOWN, boot_registers[HILPS_REG_TCR], 0, 0));
}

TEST(dma_lock_down_needs_our_queue, ENFORCE)
{
	expect_no_lock_down(IO_ITS, 0x80, DATA | VALID);
}

TEST(dma_lock_down_needs_flat_tables, ENFORCE)
{
	expect_no_lock_down(IO_ITS, 0x100, ITS_TABLE | 1ULL << 62);
}

TEST(dma_lock_down_needs_lpi_tables_of_a_known_size, ENFORCE)
{
	expect_no_lock_down(IO_GICR, 0x70, HIGH_RAM | 20);
}

static bool transfers(u64 request, u32 control, u64 buffer, u32 length)
{
	u64 *words = ram_at(DATA);

	words[0] = __builtin_bswap64((u64)control << 32 | length);
	words[1] = __builtin_bswap64(buffer);
	return WRITE(IO_FW_CFG, 0x10, __builtin_bswap64(request), 8);
}

GUARD_TEST(fw_cfg_writes_only_ordinary_frames)
{
	const u64 buffer = DATA + FRAME;

	EXPECT(transfers(DATA, 2, buffer + FRAME - 8, 16) && ram_read(buffer + FRAME) == ~0ULL);
	EXPECT(!(u32)ram_read(DATA) && make_table(buffer + FRAME));

	DENIED(DMA, transfers(DATA, 2, buffer, FRAME + 1));
	DENIED(DMA, transfers(DATA, 2, buffer | 1ULL << 48, 1));
	DENIED(DMA, transfers(DATA, 2, -8ULL, 8));
	DENIED(DMA, transfers(DATA, 2, HIGH_RAM, KB(64) + 1));
	DENIED(DMA, transfers(DATA, 16, buffer, 1));
	DENIED(DMA, transfers(INNER_START, 0, 0, 0));
	DENIED(DMA, transfers(UART, 0, 0, 0));
	DENIED(DMA, WRITE(IO_FW_CFG, 0x14, 0, 4));
	EXPECT(make_table(buffer) && make_table(DATA));
}
