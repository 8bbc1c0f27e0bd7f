// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fill a module's window. Inputs and outputs pass through pages of the kernel's, which stay
 * for the next invocation. So all that a module can reach of its application is what is
 * shared, and that is pinned only for as long as an ioctl lasts.
 */
#include "scc.h"

#include <linux/mm.h>
#include <linux/pagemap.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

static int map(struct hilps_scc *scc, unsigned long address, struct page *page)
{
	u64 outcome;

	do {
		outcome = scc_call(scc, HILPS_SCC_MAP, address, page_to_phys(page));
	} while (hilps_must_repeat(outcome));
	return outcome == HILPS_DONE ? 0 : outcome == HILPS_NEEDS_FRAMES ? -ENOMEM : -EFAULT;
}

static int add_page(struct hilps_scc *scc, unsigned long address)
{
	struct page *page = alloc_page(GFP_KERNEL_ACCOUNT | __GFP_ZERO);
	int error;

	if (!page)
		return -ENOMEM;
	error = xa_insert(&scc->window, PFN_DOWN(address), page, GFP_KERNEL_ACCOUNT) ?:
		map(scc, address, page);
	if (error) {
		xa_erase(&scc->window, PFN_DOWN(address));
		__free_page(page);
	}
	return error;
}

int hilps_scc_reserve(struct hilps_scc *scc, unsigned long address, size_t size)
{
	int error = 0;

	for (size_t done = 0; done < size && !error; done += PAGE_SIZE)
		if (!xa_load(&scc->window, PFN_DOWN(address + done)))
			error = add_page(scc, address + done);
	return error;
}

/* Into or out of a range that has been reserved. */
int hilps_scc_copy(struct hilps_scc *scc, unsigned long address, u64 user, size_t size, u64 way)
{
	for (size_t done = 0; done < size; done += PAGE_SIZE) {
		void *ours = page_address(xa_load(&scc->window, PFN_DOWN(address + done)));
		void __user *theirs = u64_to_user_ptr(user + done);
		size_t part = min(size - done, PAGE_SIZE);

		if (way == HILPS_SCC_IN ? copy_from_user(ours, theirs, part) :
					  copy_to_user(theirs, ours, part))
			return -EFAULT;
		cond_resched();
	}
	return 0;
}

int hilps_scc_check_params(struct hilps_scc *scc, const struct hilps_scc_entry *entry)
{
	if (scc->count < HILPS_SCC_MAX_PARAMS && entry->ways[scc->count])
		return -EINVAL;

	for (unsigned int i = 0; i < scc->count; i++) {
		const struct hilps_scc_param *param = &scc->params[i];

		if (!param->way || param->way > HILPS_SCC_SHARED || param->way != entry->ways[i])
			return -EINVAL;
		if (param->size > HILPS_SCC_MAX_SIZE)
			return -E2BIG;
		if (param->way == HILPS_SCC_SHARED && !PAGE_ALIGNED(param->address | param->size))
			return -EINVAL;
	}
	return 0;
}

/* An output that cannot be written is found now, before the module has done its work. */
static int prepare(struct hilps_scc *scc, const struct hilps_scc_param *param, unsigned int i)
{
	char __user *user = u64_to_user_ptr(param->address);
	size_t size = param->size;
	int error;

	if (!access_ok(user, size) ||
	    ((param->way & HILPS_SCC_OUT) && fault_in_safe_writeable(untagged_addr(user), size)))
		return -EFAULT;
	error = hilps_scc_reserve(scc, HILPS_SCC_EXCHANGE(i), size);
	if (error || !(param->way & HILPS_SCC_IN))
		return error;
	return hilps_scc_copy(scc, HILPS_SCC_EXCHANGE(i), param->address, size, HILPS_SCC_IN);
}

int hilps_scc_copy_in(struct hilps_scc *scc)
{
	int error = 0;

	for (unsigned int i = 0; i < scc->count && !error; i++)
		if (scc->params[i].way != HILPS_SCC_SHARED && scc->params[i].size)
			error = prepare(scc, &scc->params[i], i);
	return error;
}

/* @sizes are the module's word, and it is not trusted either. */
int hilps_scc_copy_out(struct hilps_scc *scc, const u64 *sizes,
		       struct hilps_scc_param __user *user)
{
	for (unsigned int i = 0; i < scc->count; i++) {
		const struct hilps_scc_param *param = &scc->params[i];
		u64 size = min(sizes[i], param->size);

		if (!(param->way & HILPS_SCC_OUT))
			continue;
		if (put_user(size, &user[i].size) ||
		    hilps_scc_copy(scc, HILPS_SCC_EXCHANGE(i), param->address, size, HILPS_SCC_OUT))
			return -EFAULT;
	}
	return 0;
}

static int share(struct hilps_scc *scc, unsigned int i)
{
	int count = PFN_DOWN(scc->params[i].size), pinned, error = 0;
	struct page **pages = kvmalloc_array(count, sizeof(*pages), GFP_KERNEL_ACCOUNT);

	if (!pages)
		return -ENOMEM;
	pinned = pin_user_pages_fast(scc->params[i].address, count, FOLL_WRITE, pages);
	if (pinned != count) {
		unpin_user_pages(pages, max(pinned, 0));
		kvfree(pages);
		return pinned == -ENOMEM ? -ENOMEM : -EFAULT;
	}

	scc->pinned[i] = pages;
	for (int n = 0; n < count && !error; n++)
		error = map(scc, HILPS_SCC_SHARE(i) + n * PAGE_SIZE, pages[n]);
	return error;
}

/* hilps_scc_unshare() must follow, even if this fails. */
int hilps_scc_share(struct hilps_scc *scc)
{
	int error = 0;

	for (unsigned int i = 0; i < scc->count && !error; i++)
		if (scc->params[i].way == HILPS_SCC_SHARED && scc->params[i].size)
			error = share(scc, i);
	return error;
}

void hilps_scc_unshare(struct hilps_scc *scc)
{
	for (unsigned int i = 0; i < scc->count; i++) {
		unsigned long count = PFN_DOWN(scc->params[i].size);

		if (!scc->pinned[i])
			continue;
		for (unsigned long n = 0; n < count && scc->handle; n++) {
			scc_call(scc, HILPS_SCC_MAP, HILPS_SCC_SHARE(i) + n * PAGE_SIZE,
				 HILPS_NO_FRAME);
			cond_resched();
		}
		unpin_user_pages_dirty_lock(scc->pinned[i], count, true);
		kvfree(scc->pinned[i]);
		scc->pinned[i] = NULL;
	}
}

void hilps_scc_free_window(struct hilps_scc *scc)
{
	unsigned long index;
	struct page *page;

	xa_for_each(&scc->window, index, page) {
		/* It may hold a secret that was on its way to be sealed. */
		clear_page(page_address(page));
		__free_page(page);
		cond_resched();
	}
	xa_destroy(&scc->window);
}
