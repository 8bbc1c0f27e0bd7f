/* SPDX-License-Identifier: GPL-2.0-only */
/* A fake kernel's side of the "dma" rule. It lends frames through process.c. */
#ifndef TESTS_DEVICES_H
#define TESTS_DEVICES_H

#include "process.h"

#include <hilps/dma.h>

#include "io.h"

#define DMA(op, index, count, a, b)	\
	enter(HILPS_CALL_IO, HILPS_DMA(HILPS_DMA_##op, index, count), a, b)
#define WRITE(device, offset, value, size)	\
	(DMA(WRITE, device, size, offset, value), !last_status)
#define DENIED(rule, call)	((void)(call), EXPECT(BROKE(rule)))

/* Frames that nothing lends. The first four are the GIC's. */
#define BUFFER(n)	POOL(NR_FRAMES + (n))
#define BUFFERS		32
#define PENDING		BUFFER(0)
#define PROPERTIES	(BUFFER(1) | 13)
#define ITS_TABLE	(BUFFER(3) | 1ULL << 63)
#define FIRST_BUFFER	4

/* The kernel sets the GIC up, and lock-down has yet to come. */
void start_with_devices(enum hilps_mode boot_mode);
void boot_with_devices(enum hilps_mode boot_mode);

/* Each meets any need for frames. The last returns whether it was allowed. */
void new_domain(u64 number);
void attach(u64 number, u64 stream);
bool map_for_dma(u64 number, u64 iova, u64 pa, u64 count, bool writable);
/* Returns how many frames came back. */
unsigned int end_domain(u64 number);

/* These make no check of their own. Each returns whether it was allowed. */
bool make_table(u64 pa);
bool unmake_table(u64 pa);

#endif /* TESTS_DEVICES_H */
