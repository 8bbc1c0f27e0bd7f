/* SPDX-License-Identifier: GPL-2.0-only */
/* A fake kernel's side of sealed modules. It lends frames through process.c. */
#ifndef TESTS_MODULE_H
#define TESTS_MODULE_H

#include "process.h"

#include <hilps/scc.h>

/* Each module has a page of each kind. Those of its image start with the mark of their index. */
#define PAGE_AT(index)	(HILPS_SCC_IMAGE + (index) * FRAME)
#define M_STACK		PAGE_AT(-1)
#define M_TEXT		PAGE_AT(0)
#define M_CONSTANTS	PAGE_AT(1)
#define M_DATA		PAGE_AT(2)
#define M_ZEROES	PAGE_AT(3)
#define M_END		PAGE_AT(8)
#define M_PAGES		9
#define M_START		(M_TEXT + 0x10)
#define M_ENTRY		(M_TEXT + 0x40)		/* its one entry point: in, and shared */

#define SCC(module, op, a, b)	scc_served(module, HILPS_SCC_##op, a, b)

struct module {
	u64 handle;
	struct hilps_scc_header header;
	struct copy {
		u8 bytes[FRAME];
		u8 tag[HILPS_PAGE_TAG_SIZE];
	} copies[M_PAGES];
};

/* Fill in the usual header, which may be changed before it is signed. */
void module_describe(struct module *module);
void module_sign(struct module *module, const char *developer);
/* Returns the outcome, and sets the handle if that is HILPS_DONE. */
u64 module_open(struct module *module);
void module_start(struct module *module);
void module_end(struct module *module);

/* Repeats the call for as long as it needs frames. */
u64 scc_served(const struct module *module, u64 op, u64 a, u64 b);

/* These two pass the page through SHARED_FRAME. */
u64 module_load(struct module *module, u64 va);
u64 module_evict(struct module *module, u64 va);

static inline struct copy *copy_of(struct module *module, u64 va)
{
	return &module->copies[(va - M_STACK) / FRAME];
}

#endif /* TESTS_MODULE_H */
