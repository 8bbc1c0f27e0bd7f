// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find a frame for a page that a protected process needs. A private page is decrypted in
 * place, so Linux must first have made it the process's own, as for a write.
 */
#include "protect.h"

#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/pagemap.h>
#include <linux/rmap.h>
#include <linux/swap.h>
#include <linux/uaccess.h>
#include <linux/wait_bit.h>

#include <asm/tlbflush.h>

/* What one attempt has come to, besides an error. */
enum progress {
	MAPPED, RETRY, NEEDS_FRAMES, NEEDS_FAULT, NEEDS_COPY, NEEDS_QUIET, NEEDS_WRITEBACK
};

struct wish {
	struct hilps_space *space;
	struct vm_area_struct *vma;
	unsigned long address;
	u64 need;
	struct page *copy;		/* to use in place of a page that a fork shares */
	struct page *under_writeback;
};

/* The inner domain ignores it for a page that is not the image's. */
static void put_tag(const struct wish *wish)
{
	const struct hilps_image *image = wish->space->image;
	pgoff_t index = linear_page_index(wish->vma, wish->address) - 1;

	if (index < image->pages)
		memcpy(hilps_args(), image->tags[index], HILPS_PAGE_TAG_SIZE);
}

static int map(const struct wish *wish, struct page *page, u64 flags)
{
	struct hilps_space *space = wish->space;
	unsigned long irqs;
	u64 outcome = 0;
	bool quiet;

	raw_spin_lock_irqsave(&space->lock, irqs);
	quiet = !space->invalidations;
	if (quiet) {
		put_tag(wish);
		outcome = protect_call(HILPS_MAP_PAGE, space->handle, wish->need | flags,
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
static int map_copy(struct wish *wish, pte_t *ptep, struct page *old)
{
	struct vm_area_struct *vma = wish->vma;
	struct page *new = wish->copy;
	int progress;

	if (!new)
		return NEEDS_COPY;
	progress = map(wish, new, HILPS_COPY_PAGE);
	if (progress != MAPPED)
		return progress;

	wish->copy = NULL;
	__SetPageUptodate(new);
	folio_add_new_anon_rmap(page_folio(new), vma, wish->address, RMAP_EXCLUSIVE);
	folio_add_lru_vma(page_folio(new), vma);
	ptep_clear_flush(vma, wish->address, ptep);
	set_hidden_pte(ptep, maybe_mkwrite(mk_pte(new, vma->vm_page_prot), vma));
	folio_remove_rmap_pte(page_folio(old), old, vma);
	put_page(old);
	return MAPPED;
}

static int map_private(struct wish *wish, pte_t *ptep, pte_t pte)
{
	struct page *page = pte_page(pte);

	if (!PageAnon(page) || PageKsm(page))
		return NEEDS_FAULT;
	if (!pte_write(pte) && !PageAnonExclusive(page))
		return hilps_is_hidden(page) && folio_mapcount(page_folio(page)) > 1 ?
		       map_copy(wish, ptep, page) : NEEDS_FAULT;
	if ((wish->vma->vm_flags & VM_WRITE) && !pte_write(pte))
		return NEEDS_FAULT;

	/* A disk is still reading it, and must not get the plain text. */
	if (PageWriteback(page)) {
		get_page(page);
		wish->under_writeback = page;
		return NEEDS_WRITEBACK;
	}
	set_hidden_pte(ptep, pte);
	return map(wish, page, 0);
}

static int map_shared(struct wish *wish, pte_t pte)
{
	if ((wish->need & HILPS_FOR_WRITE) && !(pte_write(pte) && pte_dirty(pte)))
		return NEEDS_FAULT;
	return map(wish, pte_page(pte), 0);
}

/* This does not sleep. In this kind of mapping, each present PTE has a page. */
static int attempt(struct wish *wish)
{
	pmd_t *pmdp = hilps_find_pmd(current->mm, wish->address);
	pmd_t pmd = pmdp ? READ_ONCE(*pmdp) : __pmd(0);
	int progress = NEEDS_FAULT;
	spinlock_t *lock; /* the table's */
	pte_t *ptep, pte;

	if (!pmd_table(pmd))
		return pmd_sect(pmd) ? -EIO : NEEDS_FAULT;
	ptep = pte_offset_map_lock(current->mm, pmdp, wish->address, &lock);
	if (!ptep)
		return NEEDS_FAULT;
	__acquire(RCU);	/* as that did, unknown to sparse */

	pte = ptep_get(ptep);
	if (pte_present(pte))
		progress = wish->need & HILPS_SHARED_PAGE ? map_shared(wish, pte) :
							       map_private(wish, ptep, pte);
	pte_unmap_unlock(ptep, lock);
	return progress;
}

static int fault(const struct wish *wish)
{
	bool write = (wish->need & (HILPS_SHARED_PAGE | HILPS_FOR_WRITE)) != HILPS_SHARED_PAGE;
	vm_fault_t result = handle_mm_fault(wish->vma, wish->address,
					    write ? FAULT_FLAG_WRITE : 0, current_pt_regs());

	if (result & VM_FAULT_OOM)
		return -ENOMEM;
	return result & VM_FAULT_ERROR ? -EIO : 0;
}

static int allocate_copy(struct wish *wish)
{
	wish->copy = alloc_page_vma(GFP_HIGHUSER_MOVABLE, wish->vma, wish->address);
	if (!wish->copy || mem_cgroup_charge(page_folio(wish->copy), current->mm, GFP_KERNEL))
		return -ENOMEM;
	return 0;
}

static int meet_need(struct wish *wish, enum progress progress)
{
	unsigned int *invalidations = &wish->space->invalidations;

	switch (progress) {
	case NEEDS_QUIET:
		return wait_var_event_killable(invalidations, !READ_ONCE(*invalidations));
	case NEEDS_FRAMES:
		return hilps_give_frames(GFP_KERNEL) ? 0 : -ENOMEM;
	case NEEDS_FAULT:
		return fault(wish);
	case NEEDS_COPY:
		return allocate_copy(wish);
	default:
		wait_on_page_writeback(wish->under_writeback);
		put_page(wish->under_writeback);
		return 0;
	}
}

static int supply(struct wish *wish)
{
	int progress;

	while ((progress = attempt(wish)) > RETRY) {
		progress = meet_need(wish, progress);
		if (progress || fatal_signal_pending(current))
			break;
		cond_resched();
	}
	if (wish->copy)
		put_page(wish->copy);
	return min(progress, 0);
}

/* The futex code has Linux take a fault, and then tries again with faults off. */
static int supply_at_once(struct wish *wish)
{
	int progress = attempt(wish);

	while (progress == NEEDS_FRAMES && hilps_give_frames(GFP_NOWAIT))
		progress = attempt(wish);
	if (progress == NEEDS_WRITEBACK)
		put_page(wish->under_writeback);
	return progress == MAPPED ? 0 : -EAGAIN;
}

static int supply_locked(struct hilps_space *space, u64 need, int (*how)(struct wish *wish))
{
	struct wish wish = { .space = space, .address = HILPS_VALUE(need), .need = need };
	unsigned long flags;

	wish.vma = vma_lookup(current->mm, wish.address);
	if (!wish.vma)
		return -EFAULT;

	flags = wish.vma->vm_flags;
	if (flags & (VM_IO | VM_PFNMAP | VM_MIXEDMAP | VM_HUGETLB))
		return -EIO;
	if (need & HILPS_SHARED_PAGE ? (need & HILPS_FOR_WRITE) && !(flags & VM_WRITE) :
				       !is_cow_mapping(flags))
		return -EFAULT;
	return how(&wish);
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
