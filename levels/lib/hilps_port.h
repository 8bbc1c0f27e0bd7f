/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The outer domain's side, for any software at EL2, EL3 or secure EL1. Compile
 * this folder with HILPS_EL set to 1, 2 or 3, and HILPS_MODE to an enum hilps_mode.
 * docs/other-software.md has the steps.
 */
#ifndef HILPS_PORT_H
#define HILPS_PORT_H

#include <hilps/ttbr0.h>

#define HILPS_PAGE		0x1000ULL
#define HILPS_PAGE_WORDS	512

/* Enough for the blob, its tables, eight stacks and the records of 4 MiB of RAM. */
#define HILPS_INNER_SIZE	0x50000

/* All addresses are physical and page aligned, and the port maps itself flat. */
struct hilps_port {
	struct hilps_range inner;	/* which nothing maps, at this level or below */
	struct hilps_range ram;		/* where its text, data and tables are */
	u64 text_start;
	struct hilps_range rodata;	/* straight after the text */

	/* What else it may map: devices, and the RAM of others. Sorted, and no two touch. */
	const struct hilps_range *devices;
	unsigned int nr_devices;

	const u64 *root;		/* its level-1 table, which is copied */
	unsigned int nr_root_entries;
	u64 mair;			/* attribute 0 is normal memory, and 1 a device */

	const u64 *mpidrs;		/* the boot CPU first */
	unsigned int nr_cpus;
	u64 (*args)[HILPS_PAGE_WORDS];	/* a page in @ram for each of those */
	void (*cpu_start)(void);	/* where a later core arrives, MMU on and with no stack */
	u64 console;			/* a UART's 32-bit transmit register, or 0 */

	struct hilps_range vendor_calls;	/* at EL2: more SMCCC function IDs to pass on */
};

/*
 * With the MMU off, set up the inner domain's memory. Returns the address at
 * which later cores must start, or 0 if the description will not do.
 */
u64 hilps_load(const struct hilps_port *port);
/* Turn the MMU on. Calls work from here, but few are checked. */
void hilps_enable(void);
/* With no other core up, adopt the tables, scan the text, and seal it. */
bool hilps_lock_down(void);

/* These print what the inner domain refuses. */
struct hilps_reply hilps_call(u64 nr, u64 a0, u64 a1, u64 a2);
bool hilps_try(u64 nr, u64 a0, u64 a1);

/* The copy of @root that is in use. */
extern u64 hilps_root[HILPS_PAGE_WORDS];

/* hilps_blob.S */
extern const u64 hilps_blob[], hilps_blob_end[];
extern const char hilps_landing_pad[];

/* These use the port's putchar(). */
void hilps_print(const char *text);
void hilps_print_hex(const char *label, u64 value);

#endif /* HILPS_PORT_H */
