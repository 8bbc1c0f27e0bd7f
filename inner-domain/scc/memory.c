// SPDX-License-Identifier: GPL-2.0-only
/* A module's address space. A private page is read-only for as long as it is clean. */
#include "../core/entry.h"
#include "scc.h"

#define PROT_DATA	(PROT_READ | PROT_WRITE)

/* What the module may do with a private page, or 0 if @va is in none. */
u32 scc_rights(const struct scc *scc, u64 va)
{
	const struct hilps_container *container = &scc->header.container;
	const struct hilps_manifest *manifest = &scc->header.manifest;
	u64 index = (va - HILPS_SCC_IMAGE) / PAGE_SIZE;

	if (va < HILPS_SCC_IMAGE)
		return HILPS_SCC_IMAGE - va <= manifest->stack_pages * PAGE_SIZE ? PROT_DATA : 0;
	if (va >= HILPS_SCC_COPY(0))
		return va < HILPS_SCC_WINDOW ? PROT_DATA : 0;
	if (index < container->text_pages)
		return PROT_READ | PROT_EXEC;
	if (index < manifest->data_page)
		return PROT_READ;
	return index < container->pages + manifest->zero_pages ? PROT_DATA : 0;
}

/* NULL if the spare frames run out. */
u64 *scc_make_entry(struct scc *scc, u64 va)
{
	u64 *entry;

	lock(&protect_lock);
	entry = tree_make(scc->root, va);
	unlock(&protect_lock);
	return entry;
}

static void *page_alloc(void)
{
	void *page;

	lock(&protect_lock);
	page = records_spare(1) ? record_alloc(ROLE_RECORDS) : NULL;
	unlock(&protect_lock);
	return page;
}

static void page_free(void *page)
{
	lock(&protect_lock);
	record_free(page);
	unlock(&protect_lock);
}

/* Count a use of ordinary memory as if the kernel had mapped it, so that the same rules hold. */
bool outer_get(phys_t pa, u32 prot)
{
	return !refuse_if(HILPS_RULE_FRAMES, !frame_find(pa)) &&
	       leaf_get(HILPS_ROLE_USER_L3, make_desc(pa, prot));
}

void outer_put(phys_t pa, u32 prot)
{
	leaf_put(HILPS_ROLE_USER_L3, make_desc(pa, prot));
}

void scc_unmap(struct scc *scc, u64 *entry)
{
	u64 desc = *entry;

	WRITE_ONCE(*entry, 0);
	hw_publish();
	scc->serial = new_serial();
	if (desc & DESC_OUTER)
		outer_put(desc & DESC_ADDRESS, PROT_DATA);
	else
		page_free(window(desc & DESC_ADDRESS));
}

static void set_entry(u64 *entry, u64 desc)
{
	hw_publish();
	WRITE_ONCE(*entry, desc);
	hw_publish();
}

/* The kernel can change its copy at any time, so ours is the one to check. */
static bool fetch(void *page, phys_t pa, const struct key *key, u64 nonce)
{
	struct tag tag;

	if (!outer_get(pa, PROT_READ))
		return false;
	memcpy(page, window(pa), PAGE_SIZE);
	memcpy(&tag, this_cpu()->args, sizeof(tag));
	barrier();
	outer_put(pa, PROT_READ);
	return !refuse_if(HILPS_RULE_PAGE, !page_decrypt(page, key, nonce, &tag));
}

/* A page that has never been written out is the image's, or stays zero. */
static bool fill(struct scc *scc, u64 va, void *page, phys_t pa)
{
	const u64 *nonce = tree_find(scc->root, va + SCC_NONCES);
	u64 index = (va - HILPS_SCC_IMAGE) / PAGE_SIZE;

	if (nonce && *nonce)
		return fetch(page, pa, &scc->swap_key, *nonce);
	return index >= scc->header.container.pages || fetch(page, pa, &scc->image_key, index);
}

u64 scc_load(struct scc *scc, u64 va, phys_t pa)
{
	u32 prot = scc_rights(scc, va);
	u64 *entry;
	void *page;

	if (refuse_if(HILPS_RULE_CALL, !prot))
		return HILPS_FAILED;
	entry = scc_make_entry(scc, va);
	if (entry && refuse_if(HILPS_RULE_CALL, *entry))
		return HILPS_FAILED;
	page = entry ? page_alloc() : NULL;
	if (!page)
		return HILPS_NEEDS_FRAMES;

	if (!fill(scc, va, page, pa)) {
		page_free(page);
		return HILPS_FAILED;
	}
	if (prot & PROT_EXEC) {
		hw_flush_dcache(page, PAGE_SIZE);
		hw_flush_icaches();
	}
	set_entry(entry, make_desc(address_of(page), prot & ~PROT_WRITE));
	return HILPS_DONE;
}

u64 scc_map(struct scc *scc, u64 va, phys_t pa)
{
	u64 *entry;

	if (refuse_if(HILPS_RULE_GRANT, va < HILPS_SCC_WINDOW || va >= HILPS_SCC_WINDOW_END))
		return HILPS_FAILED;
	if (pa == HILPS_NO_FRAME) {
		entry = tree_find(scc->root, va);
		if (entry && *entry)
			scc_unmap(scc, entry);
		return HILPS_DONE;
	}

	entry = scc_make_entry(scc, va);
	if (!entry)
		return HILPS_NEEDS_FRAMES;
	if (refuse_if(HILPS_RULE_CALL, *entry) || !outer_get(pa, PROT_DATA))
		return HILPS_FAILED;
	set_entry(entry, make_desc(pa, PROT_DATA) | DESC_OUTER);
	return HILPS_DONE;
}
