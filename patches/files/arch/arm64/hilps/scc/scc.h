/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's side of sealed modules. None of it is trusted, and nothing else calls it. */
#ifndef __HILPS_SCC_H
#define __HILPS_SCC_H

#include "../protect/protect.h"

#include <linux/mutex.h>
#include <linux/xarray.h>

#include "../inner-domain/include/hilps/scc_device.h"

/* A private page that the module has used, or that is part of its image. */
struct hilps_scc_page {
	struct list_head queue;		/* while it is resident */
	unsigned long address;
	struct page *copy;		/* encrypted; NULL if it has only ever held zeroes */
	u8 tag[HILPS_PAGE_TAG_SIZE];
};

struct hilps_scc {
	struct mutex lock;		/* covers the rest */
	u64 handle;			/* 0 before it is registered, and once it has ended */
	bool registered;
	u32 share;
	u64 timeout;			/* in nanoseconds */

	struct xarray pages;		/* by page number */
	struct list_head queue;		/* of the resident ones, next to go first */
	struct hilps_scc_stats stats;
	struct xarray window;		/* the kernel's own pages there, by page number */

	/* The invocation that is under way. */
	struct pid *caller;		/* if it waits to be resumed */
	u64 spent;
	bool calls_handler;
	unsigned int count;
	struct hilps_scc_param params[HILPS_SCC_MAX_PARAMS];
	struct page **pinned[HILPS_SCC_MAX_PARAMS];

	struct hilps_scc_header header;
};

static __always_inline u64 scc_call(struct hilps_scc *scc, enum hilps_scc_op op, u64 a, u64 b)
{
	return hilps_call(HILPS_CALL_SCC, scc->handle | op, a, b).result;
}

/* invoke.c */
long hilps_scc_invoke(struct hilps_scc *scc, struct hilps_scc_invocation __user *user);
long hilps_scc_resume(struct hilps_scc *scc, struct hilps_scc_invocation __user *user);

/* pager.c */
struct hilps_scc_page *hilps_scc_page(struct hilps_scc *scc, unsigned long address);
int hilps_scc_load(struct hilps_scc *scc, unsigned long address);
void hilps_scc_free_pages(struct hilps_scc *scc);

/* params.c */
int hilps_scc_reserve(struct hilps_scc *scc, unsigned long address, size_t size);
int hilps_scc_copy(struct hilps_scc *scc, unsigned long address, u64 user, size_t size, u64 way);
int hilps_scc_check_params(struct hilps_scc *scc, const struct hilps_scc_entry *entry);
int hilps_scc_copy_in(struct hilps_scc *scc);
int hilps_scc_copy_out(struct hilps_scc *scc, const u64 *sizes,
		       struct hilps_scc_param __user *user);
int hilps_scc_share(struct hilps_scc *scc);
void hilps_scc_unshare(struct hilps_scc *scc);
void hilps_scc_free_window(struct hilps_scc *scc);

/* register.c */
int hilps_scc_register(struct hilps_scc *scc, const struct hilps_scc_registration __user *user);
void hilps_scc_end(struct hilps_scc *scc);

#endif /* __HILPS_SCC_H */
