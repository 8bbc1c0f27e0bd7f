/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the loader and the blob agree on. The loader is trusted: it runs before
 * lock-down, and nothing here is checked.
 */
#ifndef HILPS_BOOT_H
#define HILPS_BOOT_H

#include "abi.h"

#define HILPS_MAX_CPUS		256
#define HILPS_MAX_RAM		64
#define HILPS_MAX_DEVICES	1024
#define HILPS_MAX_VENDOR_CALLS	64
#define HILPS_MAX_IO_GUARDS	32
#define HILPS_MAX_GUARD_SIZE	0x8000000

/* Whether services can hide frames. If so, read-only leaves are counted too. */
#if defined(CONFIG_HILPS_PROTECT) || defined(CONFIG_HILPS_DMA)
#define HILPS_HIDING		1
#else
#define HILPS_HIDING		0
#endif

/*
 * The kernel may have a level-1 table in each of the last 32 slots of the private
 * root at T1SZ=19, but for the one in which 64 KiB granules would seek the gate.
 */
#define HILPS_SLOT_SHIFT	39
#define HILPS_KERNEL_SLOTS	32
#define HILPS_KERNEL_SLOT(va)	(((va) >> HILPS_SLOT_SHIFT) % HILPS_KERNEL_SLOTS)
#define HILPS_FORBIDDEN_SLOT	((HILPS_GATE >> 42) % HILPS_KERNEL_SLOTS)

/* The inner address space. The blob is linked at its start. */
#define HILPS_CONSOLE_PAGE	(HILPS_INNER_BASE + 0x08000000)
#define HILPS_CPU_SIZE		0x2000
#define HILPS_CPU_AREA(n)	(HILPS_INNER_BASE + 0x10000000 + 2 * HILPS_CPU_SIZE * (n))
#define HILPS_GUARD_AREA(n)	(HILPS_INNER_BASE + HILPS_U64(0x10000000) * (4 + (n)))
#define HILPS_WINDOW		(HILPS_INNER_BASE + HILPS_U64(0x4000000000))

/* The blob starts with the way in from the gate, whose address is then cheap to load. */
#define HILPS_HEADER		0x100

#ifndef __ASSEMBLY__

/* At HILPS_HEADER in the blob. All are offsets from its start. */
struct hilps_header {
	u32 text_end;
	u32 rodata_end;
	u32 end;		/* of .bss, which the loader clears */
	u32 gate;		/* HILPS_GATE_SIZE bytes, to map at HILPS_GATE */
	u32 boot;		/* a struct hilps_boot, to fill in */
	u32 boot_entry;		/* a function, to call once through the idmap */
	u32 cpu_entry;		/* starts a core: MMU off, an enum hilps_start in x0 */
};

enum hilps_mode {
	HILPS_MODE_ENFORCE,
	HILPS_MODE_AUDIT,
	HILPS_MODE_OFF,
};

enum hilps_start {
	HILPS_START_COLD,
	HILPS_START_RESUME,
};

struct hilps_range {
	u64 start;
	u64 end;
};

/* What judges the writes to a guard's registers. hilps.guard= can name those from "none" on. */
#define HILPS_CHECKERS(X)			\
	X(SMMU,		smmu)			\
	X(GICR,		gicr)			\
	X(ITS,		its)			\
	X(NONE,		none)			\
	X(FW_CFG,	fw_cfg)

#define __HILPS_CHECKER(id, name)	HILPS_CHECKER_##id,
enum hilps_checker { HILPS_CHECKERS(__HILPS_CHECKER) };

/* Registers that can aim a device at memory. See dma.h. */
struct hilps_guard {
	struct hilps_range range;	/* page aligned; no two overlap */
	u64 checker;
	u64 stride;		/* of redistributors, or 0 for the usual one */
	u64 registers;		/* their address in the inner space */
	u64 memory;		/* within the inner domain's, zeroed and aligned to 64 KiB */
};

struct hilps_boot {
	/* Read with the MMU off. */
	u64 tcr;		/* the outer value */
	u64 mair;		/* inner memory uses attribute 0 */
	u64 sctlr;
	u64 root;		/* the private root */
	u64 empty_root;
	u64 idmap_root;		/* 48 bits; the first page of the blob, and of this */

	u64 mode;		/* an enum hilps_mode */
	u64 flush_on_exit;	/* the "tlbi" switch mode */

	struct hilps_range inner;
	struct hilps_range gate;	/* within @inner */
	u64 records;		/* within @inner: hilps_records_size() of each bank, zeroed */
	u64 window_offset;	/* RAM in the inner space, less its physical address */

	u64 kernel_roots[HILPS_KERNEL_SLOTS];	/* level-1 tables, or 0 */
	u64 user_root_role;	/* the level at which TCR.T0SZ starts a walk */
	u64 linear_offset;	/* RAM in the linear map, less its physical address */
	u64 arg_pages;		/* one for each CPU, in the kernel's memory */
	u64 cpu_start[2];	/* where a core enters the kernel, by enum hilps_start */
	u64 handlers[HILPS_NR_VECTORS][16];	/* where each vector goes on */

	u64 text_start;		/* the kernel's text, which runs up to... */
	struct hilps_range rodata;
	u64 image_offset;	/* their addresses in the image, less the physical ones */

	u64 kernel_start;	/* the entry address that the kernel gives CPU_ON... */
	u64 kernel_resume;	/* and CPU_SUSPEND */
	u64 firmware_entry;	/* what firmware gets instead: within @inner, leads to cpu_entry */
	u64 owns_el2;		/* the kernel was entered at EL2 */
	u64 nr_vendor_calls;
	struct hilps_range vendor_calls[HILPS_MAX_VENDOR_CALLS];	/* SMCCC function IDs */

	/* For the watch service. */
	u64 rings;		/* within @inner: hilps_rings_size(), zeroed */
	u64 ring_slots;		/* a power of two */
	u64 filter;		/* within @rodata: a struct hilps_filter */

	/* For the "dma" rule. */
	u64 nr_guards;
	struct hilps_guard guards[HILPS_MAX_IO_GUARDS];
	u64 nr_dma_tables;	/* 0 if no SMMU is guarded */
	u64 dma_records;	/* within @inner: hilps_dma_records_size(), zeroed */

	u64 counter_hz;
	u64 console;		/* a UART's transmit register in HILPS_CONSOLE_PAGE, or 0 */
	u64 console_width;	/* in bytes */

	u64 nr_cpus;
	u64 nr_ram;
	u64 nr_devices;
	u64 mpidr[HILPS_MAX_CPUS];	/* the boot CPU first */
	/* Page aligned and sorted. No two ranges of one list touch. */
	struct hilps_range ram[HILPS_MAX_RAM];
	struct hilps_range devices[HILPS_MAX_DEVICES];
};

/* 12 bytes for each frame, and less than one more for the larger spans; or 20, and two. */
static inline u64 hilps_records_size(const struct hilps_range *bank)
{
	u64 frames = (bank->end - bank->start) >> 12;

	return HILPS_HIDING ? frames * 22 + 256 : frames * 13 + 128;
}

#endif /* __ASSEMBLY__ */
#endif /* HILPS_BOOT_H */
