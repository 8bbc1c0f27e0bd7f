// SPDX-License-Identifier: GPL-2.0-only
/* Tie a space of the inner domain to an mm, and lend it frames for its records. */
#include "protect.h"

#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/wait_bit.h>

#define FRAMES_AT_A_TIME	4

DEFINE_STATIC_KEY_FALSE(hilps_protecting);

bool hilps_give_frames(gfp_t gfp)
{
	for (int i = 0; i < FRAMES_AT_A_TIME; i++) {
		struct page *page = alloc_page(gfp | __GFP_ACCOUNT);

		if (!page)
			return i;
		if (protect_call(HILPS_GIVE_FRAME, page_to_phys(page), 0, 0) != HILPS_DONE) {
			__free_page(page);
			return i;
		}
	}
	return true;
}

void hilps_take_spare_frames(void)
{
	phys_addr_t pa;

	while ((pa = HILPS_VALUE(protect_call(HILPS_TAKE_FRAME, 0, 0, 0)))) {
		__free_page(phys_to_page(pa));
		cond_resched();
	}
}

/* For a call that may need frames, or more calls. This may sleep. */
bool hilps_must_repeat(u64 outcome)
{
	if (outcome == HILPS_NEEDS_FRAMES)
		return hilps_give_frames(GFP_KERNEL);
	cond_resched();
	return HILPS_OUTCOME(outcome) == HILPS_AGAIN;
}

static struct hilps_space *to_space(struct mmu_notifier *notifier)
{
	return container_of(notifier, struct hilps_space, notifier);
}

static int invalidate_start(struct mmu_notifier *notifier, const struct mmu_notifier_range *range)
{
	struct hilps_space *space = to_space(notifier);
	u64 outcome = HILPS_AGAIN | (range->start & PAGE_MASK);

	scoped_guard(raw_spinlock_irqsave, &space->lock)
		space->invalidations++;

	/* The inner domain has write-protected these pages itself. */
	if (range->event == MMU_NOTIFY_PROTECTION_PAGE && READ_ONCE(space->owner) == current &&
	    space->forking)
		return 0;

	while (HILPS_OUTCOME(outcome) == HILPS_AGAIN) {
		scoped_guard(raw_spinlock_irqsave, &space->lock)
			outcome = space->wiped ? HILPS_DONE :
				  protect_call(HILPS_EVICT, space->handle, HILPS_VALUE(outcome),
					       range->end);
		if (mmu_notifier_range_blockable(range))
			cond_resched();
	}
	return 0;
}

static void invalidate_end(struct mmu_notifier *notifier, const struct mmu_notifier_range *range)
{
	struct hilps_space *space = to_space(notifier);

	scoped_guard(raw_spinlock_irqsave, &space->lock)
		space->invalidations--;
	/* Pairs with the barrier in hilps_supply_page()'s wait. */
	smp_mb();
	wake_up_var(&space->invalidations);
}

void hilps_space_wipe(struct hilps_space *space)
{
	while (hilps_must_repeat(protect_call(HILPS_STOP_SPACE, space->handle, 0, 0)))
		;
	raw_spin_lock_irq(&space->lock);
	space->wiped = true;
	raw_spin_unlock_irq(&space->lock);
}

static void release(struct mmu_notifier *notifier, struct mm_struct *mm)
{
	hilps_space_wipe(to_space(notifier));
	hilps_space_put(to_space(notifier));
}

static void free_notifier(struct mmu_notifier *notifier)
{
	kfree(to_space(notifier));
}

static const struct mmu_notifier_ops notifier_ops = {
	.invalidate_range_start = invalidate_start,
	.invalidate_range_end = invalidate_end,
	.release = release,
	.free_notifier = free_notifier,
};

/* Without this the handle could not even be ended, so it does not fail. */
struct hilps_space *hilps_space_new(u64 handle, struct hilps_image *image)
{
	struct hilps_space *space = kzalloc(sizeof(*space), GFP_KERNEL_ACCOUNT | __GFP_NOFAIL);

	space->notifier.ops = &notifier_ops;
	kref_init(&space->kref);
	space->handle = handle;
	space->image = image;
	kref_get(&image->kref);
	init_rwsem(&space->mappings);
	raw_spin_lock_init(&space->lock);
	return space;
}

/* For an mm that has not run yet. */
int hilps_space_attach(struct hilps_space *space, struct mm_struct *mm)
{
	int error = mmu_notifier_register(&space->notifier, mm);

	if (error) {
		space->notifier.mm = NULL;
		return error == -EINTR ? -ERESTARTNOINTR : error;
	}
	kref_get(&space->kref);
	mm->context.hilps = space;
	/* Frames are hidden one at a time. */
	set_bit(MMF_DISABLE_THP, &mm->flags);
	return 0;
}

static void free_image(struct kref *kref)
{
	kvfree(container_of(kref, struct hilps_image, kref));
}

void hilps_image_put(struct hilps_image *image)
{
	kref_put(&image->kref, free_image);
}

static void free_space(struct kref *kref)
{
	struct hilps_space *space = container_of(kref, struct hilps_space, kref);

	while (hilps_must_repeat(protect_call(HILPS_END_SPACE, space->handle, 0, 0)))
		;
	hilps_take_spare_frames();
	hilps_image_put(space->image);
	if (space->notifier.mm)
		mmu_notifier_put(&space->notifier);
	else
		kfree(space);
}

void hilps_space_put(struct hilps_space *space)
{
	kref_put(&space->kref, free_space);
}
