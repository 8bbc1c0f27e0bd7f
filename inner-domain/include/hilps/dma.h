/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call that programs devices: io(HILPS_DMA(op, index, count), a, b).
 *
 * A guard is a range of registers that the kernel can only read. A domain is an address
 * space for devices behind an SMMU; the kernel picks its number, and lends its frames.
 */
#ifndef HILPS_DMA_H
#define HILPS_DMA_H

#include "boot.h"

#define HILPS_MAX_DOMAINS	1024		/* 256, if the SMMU has 8 bits of ASID */
#define HILPS_IOVA_BITS		38
#define HILPS_STREAM_BITS	18
#define HILPS_MAX_DMA_PAGES	32		/* in one call, and within one 2 MiB block */
#define HILPS_COMMAND_WORDS	4		/* of an ITS's command, or of an SMMU's event */

/* The inner memory of a guard. An ITS has its queue, and then room for its devices' ITTs. */
#define HILPS_GUARD_MEMORY	0x10000
#define HILPS_ITT_ARENA		0x20000
#define HILPS_MAX_ITT		0x8000

#define HILPS_DMA(op, index, count)	((op) | (u64)(index) << 16 | (u64)(count) << 32)

enum hilps_dma_op {
	/* For a domain. @a is an address in it. */
	HILPS_DMA_MAP,		/* @count pages from @b, with these flags in its low bits */
	HILPS_DMA_UNMAP,	/* @count pages; the SMMU has forgotten them on return */
	HILPS_DMA_LOOK_UP,	/* returns the physical address, or 0 */
	HILPS_DMA_GROW,		/* take the frame @b for a table that a mapping has lacked */
	HILPS_DMA_ATTACH,	/* but here @a is a stream, which leaves any other domain */
	HILPS_DMA_END_DOMAIN,	/* it has no streams; returns one of its frames */
	/* For a guard. */
	HILPS_DMA_NEW_DOMAIN,	/* of the number @a, in the frame @b */
	HILPS_DMA_GROW_STREAMS,	/* take the frame @b, for good, to hold the stream @a */
	HILPS_DMA_DETACH,	/* block the stream @a */
	HILPS_DMA_READ_EVENT,	/* returns 1 if it has put one in the argument page */
	HILPS_DMA_ITS_COMMAND,	/* queue the one there; in a MAPD, the ITT is an offset */
	HILPS_DMA_WRITE,	/* @count bytes of the value @b, at the offset @a */
};

#define HILPS_DMA_WRITABLE	1
#define HILPS_DMA_UNCACHED	(1 << 2)
#define HILPS_DMA_DEVICE	(2 << 2)

/* Results, unless the call is refused. */
#define HILPS_DMA_NEEDS_FRAME	1		/* and nothing has changed */
#define HILPS_DMA_UNUSED	2		/* the frame is still the kernel's */
#define HILPS_DMA_HAS_FRAME	1		/* these two are beside the frame from an end */
#define HILPS_DMA_ENDED		2

/* In boot.dma_records: two words for each table, and then 32 bits for each frame of RAM. */
static inline u64 hilps_dma_records_size(u64 tables, u64 frames)
{
	return tables * 16 + frames * 4;
}

#endif /* HILPS_DMA_H */
