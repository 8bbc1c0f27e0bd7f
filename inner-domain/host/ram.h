/* SPDX-License-Identifier: GPL-2.0-only */
/* Fake RAM that knows what has been written. */
#ifndef HOST_RAM_H
#define HOST_RAM_H

#include "frameset.h"

/* Every frame in which ram_sync() has ever found a change. */
extern struct frameset ram_written;

void ram_init(void);
void *ram_at(u64 pa);

/* Report each run of bytes, within one frame, that has changed since the last time. */
void ram_sync(void (*changed)(u64 pa, u64 size));
/* A store by the kernel or the hardware, which ram_sync() does not report. */
void ram_write(u64 pa, const void *from, u64 size);

static inline u64 ram_read(u64 pa)
{
	return *(u64 *)ram_at(pa);
}

#endif /* HOST_RAM_H */
