// SPDX-License-Identifier: GPL-2.0-only
/* The start and the end of a module. */
#include "scc.h"

/* Entries, or runs of empty ones, for each call. */
#define END_STEPS	32

_Static_assert(sizeof(struct scc) <= PAGE_SIZE, "a record takes one frame");
_Static_assert(sizeof(struct hilps_scc_header) <= HILPS_MAX_COPY, "it comes as arguments");
_Static_assert(HILPS_SCC_WINDOW_END <= SCC_NONCES, "the nonces lie apart");

/* It is busy, since the kernel can guess its handle. */
static struct scc *scc_alloc(void)
{
	struct scc *scc = NULL;

	lock(&protect_lock);
	if (records_spare(2)) {
		scc = record_alloc(ROLE_SCC);
		scc->root = address_of(record_alloc(ROLE_RECORDS));
		lock(&scc->busy);
	}
	unlock(&protect_lock);
	return scc;
}

static void scc_free(struct scc *scc)
{
	lock(&protect_lock);
	record_free(window(scc->root));
	record_free(scc);
	unlock(&protect_lock);
}

/* Anyone can sign a manifest. What else is wrong with it can only harm that module. */
static bool is_in_bounds(const struct hilps_scc_header *header)
{
	const struct hilps_manifest *manifest = &header->manifest;
	u64 pages = (u64)header->container.pages + manifest->zero_pages;

	return pages <= (HILPS_SCC_COPY(0) - HILPS_SCC_IMAGE) / PAGE_SIZE &&
	       manifest->data_page <= header->container.pages &&
	       manifest->stack_pages <= HILPS_SCC_MAX_SIZE / PAGE_SIZE &&
	       manifest->nr_entries <= HILPS_SCC_MAX_ENTRIES;
}

static enum hilps_verdict check_header(const struct hilps_scc_header *header, struct key *key)
{
	enum hilps_verdict verdict;

	verdict = container_open(&header->container, HILPS_CONTAINER_MODULE, key);
	if (verdict != HILPS_CONTAINER_GOOD)
		return verdict;
	if (!data_is_tagged(&header->manifest, sizeof(header->manifest), key, HILPS_MANIFEST_NONCE,
			    header->tag))
		return HILPS_CONTAINER_FORGED;
	return is_in_bounds(header) ? HILPS_CONTAINER_GOOD : HILPS_CONTAINER_MALFORMED;
}

/* The header is checked in its record, since the signature leaves the stack no room for it. */
u64 scc_open(void)
{
	struct scc *scc = scc_alloc();
	enum hilps_verdict verdict;

	if (!scc)
		return HILPS_NEEDS_FRAMES;

	memcpy(&scc->header, this_cpu()->args, sizeof(scc->header));
	barrier();
	verdict = check_header(&scc->header, &scc->image_key);
	examine(0, verdict);
	if (refuse_if(HILPS_RULE_PROGRAM, verdict != HILPS_CONTAINER_GOOD)) {
		scc_free(scc);
		return HILPS_WITH_NUMBER(HILPS_FAILED, verdict);
	}

	random_bytes(&scc->swap_key, sizeof(scc->swap_key));
	scc->serial = new_serial();
	unlock(&scc->busy);
	return HILPS_DONE | address_of(scc);
}

/* Its frames become spares. They are wiped before anyone else has them. */
u64 scc_end(struct scc *scc)
{
	bool pruned;

	scc->state = SCC_STOPPED;
	for (unsigned int i = 0; i < END_STEPS && scc->swept < SCC_NONCES; i++) {
		u64 *entry = tree_next(scc->root, &scc->swept, SCC_NONCES);

		if (entry)
			scc_unmap(scc, entry);
	}
	if (scc->swept < SCC_NONCES)
		return HILPS_AGAIN;

	lock(&protect_lock);
	pruned = tree_prune(scc->root);
	unlock(&protect_lock);
	if (pruned)
		return HILPS_AGAIN;
	scc_free(scc);
	return HILPS_DONE;
}
