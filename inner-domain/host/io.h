/* SPDX-License-Identifier: GPL-2.0-only */
/* Guarded devices: an SMMU that caches all it may, an ITS, two redistributors and fw_cfg. */
#ifndef HOST_IO_H
#define HOST_IO_H

#include "machine.h"

/* In the order of their guards. Each has 256 KiB of a listed device's range. */
enum io_device { IO_SMMU, IO_GICR, IO_ITS, IO_FW_CFG, IO_NONE, NR_IO_DEVICES };

#define IO_SIZE			KB(256)
#define IO_ADDRESS(device)	(HIGH_DEVICE + MB(2) + (device) * IO_SIZE)
#define IO_MEMORY(device)	(0x40820000ULL + (device) * KB(192))
#define IO_STREAMS		128
#define IO_TABLES		8

/* Between power-on and lock-down. */
void io_attach(void);
/* It keeps what is written, but for the few registers that act. */
u64 *io_register(enum io_device device, u64 offset);
void io_lose_power(enum io_device device);

/* Where an access by a device behind the SMMU lands, or 0. */
u64 io_translate(unsigned int stream, u64 iova, bool write);

#endif /* HOST_IO_H */
