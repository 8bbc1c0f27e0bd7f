/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sealed module. Its record, its tables and its pages all lie in lent frames.
 *
 * A call holds @busy throughout, so the module never runs while its tables change.
 * A change that a TLB could miss gives it a new serial, which has each core flush
 * before it next runs the module. No other core is disturbed meanwhile.
 */
#ifndef SCC_SCC_H
#define SCC_SCC_H

#include <hilps/scc.h>

#include "../protect/private.h"

/*
 * This far above an evicted page's entry lies its nonce, which is even and so maps
 * nothing. No two pages or versions share one, so the kernel can keep the tags.
 */
#define SCC_NONCES	BIT(32)

struct scc {
	struct context context;
	struct lock busy;
	enum { SCC_IDLE, SCC_PAUSED, SCC_CALLING, SCC_STOPPED } state;
	u64 serial;
	phys_t root;
	u64 swept;		/* how far its end has come */
	u64 last_nonce;
	struct key image_key, swap_key;
	struct hilps_scc_header header;
};

/* memory.c */
u32 scc_rights(const struct scc *scc, u64 va);
u64 *scc_make_entry(struct scc *scc, u64 va);
void scc_unmap(struct scc *scc, u64 *entry);
bool outer_get(phys_t pa, u32 prot);
void outer_put(phys_t pa, u32 prot);
u64 scc_load(struct scc *scc, u64 va, phys_t pa);
u64 scc_map(struct scc *scc, u64 va, phys_t pa);

/* life.c */
u64 scc_open(void);
u64 scc_end(struct scc *scc);

/* run.c */
u64 scc_invoke(struct scc *scc, u64 index);
u64 scc_resume(struct scc *scc, u64 result, u64 size);

/* The pager, which may be configured out. */
u64 pager_evict(struct scc *scc, u64 va, phys_t pa);

#endif /* SCC_SCC_H */
