/* SPDX-License-Identifier: GPL-2.0-only */
/* Fake RAM that knows what has been written. */
#ifndef HOST_RAM_H
#define HOST_RAM_H

#include "frameset.h"

/* Every frame that ram_sync() has found changed, or that machine_store() has. */
extern struct frameset ram_written;
/* A hash of the changes that ram_sync() has found. One that is undone drops out. */
extern u64 ram_digest;

void ram_init(void);
void *ram_at(u64 pa);

/* Report each run of bytes, within one frame, that has changed since the last time. */
void ram_sync(void (*changed)(u64 pa, u64 size));
/* A store by the kernel or the hardware, which ram_sync() does not report. */
void ram_write(u64 pa, const void *from, u64 size);

/* Remember RAM as it is, and go back to that any number of times. */
void ram_checkpoint(void);
void ram_roll_back(void);

static inline u64 ram_read(u64 pa)
{
	return *(u64 *)ram_at(pa);
}

#endif /* HOST_RAM_H */
