// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find a frame for a page that a protected process needs. A private page is decrypted in
 * place, so Linux must first have made it the process's own, as for a write.
 */
#include "protect.h"

#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/pagemap.h>
#include <linux/pagewalk.h>
#include <linux/rmap.h>
#include <linux/swap.h>
#include <linux/uaccess.h>
#include <linux/wait_bit.h>

#include <asm/tlbflush.h>

/* What one attempt has come to, besides an error. */
enum progress {
	MAPPED, RETRY, NEEDS_FRAMES, NEEDS_FAULT, NEEDS_COPY, NEEDS_QUIET, NEEDS_WRITEBACK
};

struct request {
	struct hilps_space *space;
	struct vm_area_struct *vma;
	unsigned long address;
	u64 need;
	struct folio *copy;		/* to use in place of a page that a fork shares */
	struct folio *under_writeback;
};

/* The inner domain ignores it for a page that is not the image's. */
static void put_tag(const struct request *request)
{
	const struct hilps_image *image = request->space->image;
	pgoff_t index = linear_page_index(request->vma, request->address) - 1;

	if (index < image->pages)
		memcpy(hilps_args(), image->tags[index], HILPS_PAGE_TAG_SIZE);
}

static int map(const struct request *request, struct page *page, u64 flags)
{
	struct hilps_space *space = request->space;
	unsigned long irqs;
	u64 outcome = 0;
	bool quiet;

	raw_spin_lock_irqsave(&space->lock, irqs);
	quiet = !space->invalidations;
	if (quiet) {
		put_tag(request);
		outcome = protect_call(HILPS_MAP_PAGE, space->handle, request->need | flags,
				       page_to_phys(page));
	}
	raw_spin_unlock_irqrestore(&space->lock, irqs);
	if (!quiet)
		return NEEDS_QUIET;

	switch (HILPS_OUTCOME(outcome)) {
	case HILPS_DONE:
		return MAPPED;
	case HILPS_NEEDS_FRAMES:
		return NEEDS_FRAMES;
	case HILPS_SKIP:
		return NEEDS_FAULT;
	case HILPS_FAILED:
		return -EKEYREJECTED;
	default:
		return RETRY;
	}
}

/* The process may write at any time from now on, and no hardware will say so. */
static void set_hidden_pte(pte_t *ptep, pte_t pte)
{
	set_pte(ptep, pte_mkinvalid(pte_mkyoung(pte_mkdirty(pte))));
}

/* Linux's own copy on write would need the page encrypted, and both copies decrypted. */
static int map_copy(struct request *request, struct folio_walk *walk, struct folio *old)
{
	struct vm_area_struct *vma = request->vma;
	struct folio *new = request->copy;
	int progress;

	if (!new)
		return NEEDS_COPY;
	progress = map(request, &new->page, HILPS_COPY_PAGE);
	if (progress != MAPPED)
		return progress;

	request->copy = NULL;
	__folio_mark_uptodate(new);
	folio_add_new_anon_rmap(new, vma, request->address, RMAP_EXCLUSIVE);
	folio_add_lru_vma(new, vma);
	ptep_clear_flush(vma, request->address, walk->ptep);
	set_hidden_pte(walk->ptep, maybe_mkwrite(mk_pte(&new->page, vma->vm_page_prot), vma));
	folio_remove_rmap_pte(old, walk->page, vma);
	folio_put(old);
	return MAPPED;
}

static int map_private(struct request *request, struct folio_walk *walk, struct folio *folio)
{
	if (!folio_test_anon(folio) || folio_test_ksm(folio))
		return NEEDS_FAULT;
	if (!PageAnonExclusive(walk->page))
		return hilps_is_hidden(walk->page) && folio_mapcount(folio) > 1 ?
		       map_copy(request, walk, folio) : NEEDS_FAULT;
	if ((request->vma->vm_flags & VM_WRITE) && !pte_write(walk->pte))
		return NEEDS_FAULT;

	/* A disk is still reading it, and must not get the plain text. */
	if (folio_test_writeback(folio)) {
		folio_get(folio);
		request->under_writeback = folio;
		return NEEDS_WRITEBACK;
	}
	set_hidden_pte(walk->ptep, walk->pte);
	return map(request, walk->page, 0);
}

static int map_shared(struct request *request, struct folio_walk *walk)
{
	if ((request->need & HILPS_FOR_WRITE) && !(pte_write(walk->pte) && pte_dirty(walk->pte)))
		return NEEDS_FAULT;
	return map(request, pte_page(walk->pte), 0);
}

/* This does not sleep. The mapping is not of hugetlbfs, so the walk takes no lock for that. */
static int attempt(struct request *request)
{
	struct folio_walk walk;
	struct folio *folio = folio_walk_start(&walk, request->vma, request->address, FW_ZEROPAGE);
	int progress;

	if (!folio)
		return NEEDS_FAULT;

	/* sparse cannot see what the walk holds. */
	__acquire(walk.ptl);
	if (walk.level != FW_LEVEL_PTE) {
		spin_unlock(walk.ptl);
		return -EIO;
	}
	__acquire(RCU);

	progress = request->need & HILPS_SHARED_PAGE ? map_shared(request, &walk) :
						       map_private(request, &walk, folio);
	pte_unmap_unlock(walk.ptep, walk.ptl);
	return progress;
}

static int fault(const struct request *request)
{
	bool write = (request->need & (HILPS_SHARED_PAGE | HILPS_FOR_WRITE)) != HILPS_SHARED_PAGE;
	vm_fault_t result = handle_mm_fault(request->vma, request->address,
					    write ? FAULT_FLAG_WRITE : 0, current_pt_regs());

	if (result & VM_FAULT_OOM)
		return -ENOMEM;
	return result & VM_FAULT_ERROR ? -EIO : 0;
}

static int allocate_copy(struct request *request)
{
	request->copy = vma_alloc_folio(GFP_HIGHUSER_MOVABLE, 0, request->vma, request->address,
					false);
	if (!request->copy || mem_cgroup_charge(request->copy, current->mm, GFP_KERNEL))
		return -ENOMEM;
	return 0;
}

static int meet_need(struct request *request, enum progress progress)
{
	unsigned int *invalidations = &request->space->invalidations;

	switch (progress) {
	case NEEDS_QUIET:
		return wait_var_event_killable(invalidations, !READ_ONCE(*invalidations));
	case NEEDS_FRAMES:
		return hilps_give_frames(GFP_KERNEL) ? 0 : -ENOMEM;
	case NEEDS_FAULT:
		return fault(request);
	case NEEDS_COPY:
		return allocate_copy(request);
	default:
		folio_wait_writeback(request->under_writeback);
		folio_put(request->under_writeback);
		return 0;
	}
}

static int supply(struct request *request)
{
	int progress;

	while ((progress = attempt(request)) > RETRY) {
		progress = meet_need(request, progress);
		if (progress || fatal_signal_pending(current))
			break;
		cond_resched();
	}
	if (request->copy)
		folio_put(request->copy);
	return min(progress, 0);
}

/* The futex code has Linux take a fault, and then tries again with faults off. */
static int supply_at_once(struct request *request)
{
	int progress = attempt(request);

	while (progress == NEEDS_FRAMES && hilps_give_frames(GFP_NOWAIT))
		progress = attempt(request);
	if (progress == NEEDS_WRITEBACK)
		folio_put(request->under_writeback);
	return progress == MAPPED ? 0 : -EAGAIN;
}

static int supply_locked(struct hilps_space *space, u64 need, int (*how)(struct request *request))
{
	struct request request = { .space = space, .address = HILPS_VALUE(need), .need = need };
	unsigned long flags;

	request.vma = vma_lookup(current->mm, request.address);
	if (!request.vma)
		return -EFAULT;

	flags = request.vma->vm_flags;
	if (flags & (VM_IO | VM_PFNMAP | VM_MIXEDMAP | VM_HUGETLB))
		return -EIO;
	if (need & HILPS_SHARED_PAGE ? (need & HILPS_FOR_WRITE) && !(flags & VM_WRITE) :
				       !is_cow_mapping(flags))
		return -EFAULT;
	return how(&request);
}

/*
 * For an outcome of HILPS_NEEDS_PAGE. Returns 0 if it is worth trying again, or an error:
 * -EKEYREJECTED if the inner domain has refused the page.
 */
int hilps_supply_page(struct hilps_space *space, u64 need)
{
	bool owner = READ_ONCE(space->owner) == current;
	struct mm_struct *mm = current->mm;
	int error = -EAGAIN;

	if (!faulthandler_disabled()) {
		if (!owner && down_read_killable(&space->mappings))
			return -EINTR;
		mmap_read_lock(mm);
		error = supply_locked(space, need, supply);
		mmap_read_unlock(mm);
	} else if (owner || down_read_trylock(&space->mappings)) {
		if (mmap_read_trylock(mm)) {
			error = supply_locked(space, need, supply_at_once);
			mmap_read_unlock(mm);
		}
	} else {
		return error;
	}

	if (!owner)
		up_read(&space->mappings);
	return error;
}
