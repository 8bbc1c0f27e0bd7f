/* SPDX-License-Identifier: GPL-2.0-only */
/* What hilps_dma.ko can be asked. A result comes back in @a. */
#ifndef DMA_PROBE_H
#define DMA_PROBE_H

#include <linux/ioctl.h>
#include <linux/types.h>

struct probe_request {
	__u64 a, b, c;
};

enum probe_command {
	/* Frames, by physical address. One that has been made is never freed. */
	NEW_FRAME,
	MAKE_TABLE,
	MAKE_TEXT,
	MAKE_HIDDEN,
	PEEK,
	POKE,		/* the word @b */

	READ_REGISTER,	/* of @c bytes */
	WRITE_REGISTER,	/* the value @b */
	MAP_ITT,	/* give the ITS with the guard @b a MAPD for the address @a */

	/* For QEMU's edu device, which holds one word. */
	MAP_FOR_DMA,	/* writable if @b; gives the device's address */
	UNMAP_FOR_DMA,
	SET_WORD,
	GET_WORD,
	STORE_WORD,	/* at the device's address @a */
	LOAD_WORD,
	SEND_MSI,	/* to @a, or if that is 0, to where Linux said; gives how many arrived */
};

#define PROBE_COMMAND(n)	_IOWR('h', 0x40 + (n), struct probe_request)

#endif /* DMA_PROBE_H */
