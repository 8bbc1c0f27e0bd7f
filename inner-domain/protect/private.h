/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What private code at EL0 runs on, be it a protected process or a sealed module: frames
 * that the kernel has lent, tables in those frames, and a way to enter it.
 *
 * Functions that return a u64 return an outcome, as in <hilps/protect.h>.
 */
#ifndef PROTECT_PRIVATE_H
#define PROTECT_PRIVATE_H

#include <hilps/protect.h>
#include <string.h>

#include "../core/descriptor.h"
#include "../core/hide.h"
#include "../core/rule.h"
#include "../crypto/container.h"
#include "linux.h"

enum protect_role { ROLE_PAGE = ROLE_HIDDEN, ROLE_RECORDS, ROLE_SPACE, ROLE_THREAD, ROLE_SCC };

#define DESC_USER	BIT(6)
#define DESC_SHAREABLE	GENMASK(9, 8)
#define DESC_OUTER	BIT(55)		/* for software: a shared page, counted as any leaf */
#define PAGE_BASE	(DESC_TABLE | DESC_USER | DESC_SHAREABLE | DESC_AF | DESC_NG | DESC_PXN)

#define PSTATE_FREE	(GENMASK(31, 28) | BIT(24) | BIT(12))	/* NZCV, DIT and SSBS */
#define PSTATE_FIXED	GENMASK(9, 8)	/* 64-bit EL0, with debug and SError masked */

#define ESR_CLASS(esr)		((esr) >> 26 & 0x3f)
#define CLASS_WFX		0x01
#define CLASS_SVC		0x15
#define CLASS_REGISTER		0x18
#define CLASS_FETCH_ABORT	0x20
#define CLASS_DATA_ABORT	0x24
#define ESR_WRITE		BIT(6)
#define ESR_CACHE_OP		BIT(8)
#define ESR_IS_PAGE_FAULT(esr)	(((esr) & 0x3f) < 0x10)

#define ADDRESS_TAG		GENMASK(63, 56)

/* Covers the spare frames, and so all in records.c, tree_make() and tree_prune(). */
extern struct lock protect_lock;

static inline u64 user_limit(void)
{
	return BIT(level_shift(role_level(boot.user_root_role)) + 9);
}

static inline u64 make_desc(phys_t pa, u32 prot)
{
	return pa | PAGE_BASE | (prot & PROT_WRITE ? 0 : DESC_RDONLY) |
	       (prot & PROT_EXEC ? 0 : DESC_UXN);
}

/* The right that an access has lacked, or 0 if the exception is no page fault. */
static inline u32 fault_prot(u64 esr)
{
	if (!ESR_IS_PAGE_FAULT(esr))
		return 0;
	if (ESR_CLASS(esr) == CLASS_DATA_ABORT)
		return (esr & (ESR_WRITE | ESR_CACHE_OP)) == ESR_WRITE ? PROT_WRITE : PROT_READ;
	return ESR_CLASS(esr) == CLASS_FETCH_ABORT ? PROT_EXEC : 0;
}

/* As hw_run(). A core keeps its TLB only for the @serial that it ran last. */
static inline bool run_private(struct context *context, phys_t root, u64 serial)
{
	bool flush = this_cpu()->last_space != serial;

	this_cpu()->last_space = serial;
	return hw_run(context, root, flush);
}

/* records.c. The first needs no lock. */
u64 new_serial(void);
u64 records_give(phys_t pa);
u64 records_take(void);
bool records_spare(u64 count);
void *record_alloc(enum protect_role role);
void record_free(void *record);
void *record_find(u64 handle, enum protect_role role);
void wipe_and_reveal(phys_t pa);

/* tree.c */
u64 *tree_find(phys_t root, u64 va);
u64 *tree_make(phys_t root, u64 va);
u64 *tree_next(phys_t root, u64 *va, u64 end);
bool tree_prune(phys_t root);

#endif /* PROTECT_PRIVATE_H */
