// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keep a module within its share of frames. The resident pages wait in a queue. One that
 * has been used since it last came to the front goes to the back, and any other goes out.
 */
#include "scc.h"

#include <linux/mm.h>
#include <linux/slab.h>

/* NULL if there is no memory. */
struct hilps_scc_page *hilps_scc_page(struct hilps_scc *scc, unsigned long address)
{
	struct hilps_scc_page *page = xa_load(&scc->pages, PFN_DOWN(address));

	if (page)
		return page;
	page = kzalloc(sizeof(*page), GFP_KERNEL_ACCOUNT);
	if (!page || xa_insert(&scc->pages, PFN_DOWN(address), page, GFP_KERNEL_ACCOUNT)) {
		kfree(page);
		return NULL;
	}
	page->address = address;
	return page;
}

/* The tag travels in the argument page, and only an eviction changes it. */
static u64 move(struct hilps_scc *scc, enum hilps_scc_op op, struct hilps_scc_page *page)
{
	u64 outcome;

	guard(irqsave)();
	memcpy(hilps_args(), page->tag, sizeof(page->tag));
	outcome = scc_call(scc, op, page->address,
			   page->copy ? page_to_phys(page->copy) : HILPS_NO_FRAME);
	memcpy(page->tag, hilps_args(), sizeof(page->tag));
	return outcome;
}

static int try_to_evict(struct hilps_scc *scc, struct hilps_scc_page *page)
{
	u64 outcome = move(scc, HILPS_SCC_EVICT, page);

	switch (outcome) {
	case HILPS_AGAIN:
		list_move_tail(&page->queue, &scc->queue);
		return 0;
	case HILPS_NEEDS_PAGE:
		page->copy = alloc_page(GFP_KERNEL_ACCOUNT);
		return page->copy ? 0 : -ENOMEM;
	case HILPS_NEEDS_FRAMES:
		return hilps_give_frames(GFP_KERNEL) ? 0 : -ENOMEM;
	case HILPS_DONE:
		scc->stats.writes++;
		break;
	case HILPS_SKIP:
		scc->stats.drops++;
		break;
	default:
		return -EIO;
	}
	list_del(&page->queue);
	scc->stats.resident--;
	return 0;
}

int hilps_scc_load(struct hilps_scc *scc, unsigned long address)
{
	struct hilps_scc_page *page = hilps_scc_page(scc, address);
	u64 outcome;

	if (!page)
		return -ENOMEM;
	while (scc->share && scc->stats.resident >= scc->share) {
		int error = try_to_evict(scc, list_first_entry(&scc->queue, typeof(*page), queue));

		if (error)
			return error;
		cond_resched();
	}

	do {
		outcome = move(scc, HILPS_SCC_LOAD, page);
	} while (hilps_must_repeat(outcome));
	if (outcome != HILPS_DONE)
		return outcome == HILPS_NEEDS_FRAMES ? -ENOMEM : -EBADMSG;

	list_add_tail(&page->queue, &scc->queue);
	scc->stats.resident++;
	scc->stats.loads++;
	return 0;
}

void hilps_scc_free_pages(struct hilps_scc *scc)
{
	struct hilps_scc_page *page;
	unsigned long index;

	xa_for_each(&scc->pages, index, page) {
		if (page->copy)
			__free_page(page->copy);
		kfree(page);
		cond_resched();
	}
	xa_destroy(&scc->pages);
	INIT_LIST_HEAD(&scc->queue);
	scc->stats.resident = 0;
}
