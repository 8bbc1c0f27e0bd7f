/* SPDX-License-Identifier: GPL-2.0-only */
/* The fake machine's physical address map, and its registers at boot. */
#ifndef HOST_LAYOUT_H
#define HOST_LAYOUT_H

#include <hilps/boot.h>

#include "frameset.h"

#define NR_CPUS		4

/* Both ends of the first bank are aligned to a page and no more. */
#define LOW_RAM		0x40003000ULL
#define LOW_RAM_END	0x44105000ULL
#define TINY_RAM	0x44200000ULL
#define TINY_RAM_END	0x44211000ULL
#define HIGH_RAM	0x80000000ULL
#define HIGH_RAM_END	0xc0002000ULL

#define UART		0x09000000ULL
#define PCI_WINDOW	0x10000000ULL
#define HIGH_DEVICE	0x100000000ULL
/* The bus ignores this bit, so setting it gives a mirror of RAM. */
#define MIRROR		(1ULL << 39)

#define ARG_PAGES	0x40008000ULL
/* Two slots of the private root: the last, and the first that the kernel may have. */
#define KERNEL_ROOT	0x40010000ULL
#define LINEAR_ROOT	0x40011000ULL
#define INNER_START	0x40211000ULL
#define EMPTY_ROOT	0x40212000ULL
#define GATE_START	0x40220000ULL
#define GATE_END	(GATE_START + HILPS_GATE_SIZE)
#define RECORDS		0x40230000ULL
#define INNER_END	0x40913000ULL

/* The image: text as a block, a contiguous run and pages, and then data. */
#define TEXT_BLOCK	0x40c00000ULL
#define TEXT_RUN	0x40e00000ULL
#define TEXT_PAGES	0x40e10000ULL
#define RODATA		0x40e14000ULL
#define IMAGE_DATA	0x40e16000ULL
#define IMAGE_END	0x40e18000ULL

/* The end of the read-only data, which the watch service may write. */
#define FILTER		(IMAGE_DATA - 0x100)
#define GUARDED		(IMAGE_DATA - 0x80)
#define GUARDED_SIZE	32
#define RING_SLOTS	32

/* Where the kernel would have a core start or resume, and where it must. */
#define KERNEL_START	(TEXT_PAGES + 0x100)
#define KERNEL_RESUME	(TEXT_PAGES + 0x200)
#define FIRMWARE_ENTRY	(INNER_START + 0x3000)

/* The vendor's lists of firmware calls. The second carelessly takes in PSCI and SDEI. */
#define VENDOR_CALLS		0x82000010ULL
#define VENDOR_CALLS_END	0x82000020ULL
#define CARELESS_CALLS		0xc3ffff00ULL
#define CARELESS_CALLS_END	0xc4010040ULL

#define IMAGE_OFFSET	(0xffffffc000000000ULL - TEXT_BLOCK)
#define LINEAR_OFFSET	(0xfffff00000000000ULL - 0x40000000)

struct layout {
	struct frameset ram;
	struct frameset devices;
	struct frameset mappable;	/* both */
	struct frameset inner;
};

extern struct layout layout;
extern const u64 boot_registers[HILPS_NR_REGS];

void layout_init(void);

static inline bool is_ram(u64 pa, u64 size)
{
	return set_covers(&layout.ram, pa, size);
}

#endif /* HOST_LAYOUT_H */
