/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef VENDOR_H
#define VENDOR_H

/* The clock of QEMU's virt machine */
#define PL031_BASE	0x09010000
#define PL031_PART	0xfe0

/* Page offsets for mmap(). The first two are the same page of RAM. */
enum { VENDOR_INSERTED, VENDOR_REMAPPED, VENDOR_DEVICE };

struct vendor_words {
	unsigned int echo, part;
};

#endif /* VENDOR_H */
