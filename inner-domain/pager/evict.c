// SPDX-License-Identifier: GPL-2.0-only
/*
 * Move a module's page out to ordinary memory. The kernel picks the pages to try,
 * and keeps what comes out. scc_load() takes back only the last version of each.
 */
#include "../scc/scc.h"

/* It is encrypted in private, so that the tag is of what we wrote. */
static u64 write_out(struct scc *scc, u64 va, void *page, phys_t pa)
{
	u64 *nonce;

	if (pa == HILPS_NO_FRAME)
		return HILPS_NEEDS_PAGE;
	nonce = scc_make_entry(scc, va + SCC_NONCES);
	if (!nonce)
		return HILPS_NEEDS_FRAMES;
	if (!outer_get(pa, PROT_WRITE))
		return HILPS_FAILED;

	scc->last_nonce += 2;
	*nonce = scc->last_nonce;
	*(struct tag *)this_cpu()->args = page_encrypt(page, &scc->swap_key, *nonce);
	memcpy(window(pa), page, PAGE_SIZE);
	outer_put(pa, PROT_WRITE);
	return HILPS_DONE;
}

u64 pager_evict(struct scc *scc, u64 va, phys_t pa)
{
	u64 *entry = scc_rights(scc, va) ? tree_find(scc->root, va) : NULL;
	u64 outcome = HILPS_SKIP;

	if (refuse_if(HILPS_RULE_CALL, !entry || !*entry))
		return HILPS_FAILED;

	if (*entry & DESC_AF) {
		WRITE_ONCE(*entry, *entry & ~DESC_AF);
		hw_publish();
		scc->serial = new_serial();
		return HILPS_AGAIN;
	}

	if (desc_is_writable(*entry))
		outcome = write_out(scc, va, window(*entry & DESC_ADDRESS), pa);
	if (outcome == HILPS_DONE || outcome == HILPS_SKIP)
		scc_unmap(scc, entry);
	return outcome;
}
