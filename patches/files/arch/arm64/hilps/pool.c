// SPDX-License-Identifier: GPL-2.0-only
/*
 * Pools of empty tables, one for each role. Each change of role flushes every
 * TLB in the machine, so frames are claimed and released in batches, and a
 * freed table waits here for its next user.
 */
#include "internal.h"

#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/shrinker.h>
#include <linux/spinlock.h>

#include <asm/tlbflush.h>

#define POOL_MAX	(8 * HILPS_MAX_BATCH)

struct batch {
	unsigned int count;
	struct page *pages[HILPS_MAX_BATCH];
};

static struct pool {
	raw_spinlock_t lock;
	struct page *first;	/* the rest follow through page->private */
	unsigned long count;
} ____cacheline_aligned_in_smp pools[HILPS_NR_ROLES] = {
	[0 ... HILPS_NR_ROLES - 1].lock = __RAW_SPIN_LOCK_UNLOCKED(pools.lock),
};

atomic64_t hilps_pool_events[HILPS_NR_EVENTS];

/* Tables are freed from RCU callbacks too, so this keeps interrupts off. */
static unsigned long pool_lock(struct pool *pool) __acquires(&pool->lock)
{
	unsigned long flags;

	if (raw_spin_is_locked(&pool->lock))
		atomic64_inc(&hilps_pool_events[HILPS_EVENT_LOCK_WAIT]);
	raw_spin_lock_irqsave(&pool->lock, flags);
	return flags;
}

/* Returns how many the pool now holds. */
static unsigned long pool_add(struct pool *pool, struct page **pages, unsigned int count)
{
	unsigned long flags = pool_lock(pool), total;

	for (unsigned int i = 0; i < count; i++) {
		set_page_private(pages[i], (unsigned long)pool->first);
		pool->first = pages[i];
	}
	total = pool->count + count;
	WRITE_ONCE(pool->count, total);
	raw_spin_unlock_irqrestore(&pool->lock, flags);
	return total;
}

static void pool_take(struct pool *pool, struct batch *batch, unsigned int max)
{
	unsigned long flags = pool_lock(pool);

	for (batch->count = 0; batch->count < max && pool->first; batch->count++) {
		struct page *page = pool->first;

		pool->first = (struct page *)page_private(page);
		set_page_private(page, 0);
		batch->pages[batch->count] = page;
	}
	WRITE_ONCE(pool->count, pool->count - batch->count);
	raw_spin_unlock_irqrestore(&pool->lock, flags);
}

/*
 * Claim or release a batch. A frame that is refused is still in use, through a
 * bug or /dev/mem, so it is dropped from the batch and never seen again.
 */
static void change_roles(struct batch *batch, enum hilps_call call, enum hilps_role role)
{
	while (batch->count) {
		struct hilps_reply reply;
		unsigned int i;

		scoped_guard(irqsave) {
			for (i = 0; i < batch->count; i++)
				hilps_args()[i] = page_to_phys(batch->pages[i]);
			reply = hilps_call(call, batch->count, role, 0);
		}
		if (!hilps_refused(reply))
			return;

		for (i = 0; i < batch->count - 1; i++)
			if (page_to_phys(batch->pages[i]) == reply.address)
				break;
		batch->pages[i] = batch->pages[--batch->count];
	}
}

/* Only the frame that the caller needs is worth reclaim or the OOM killer. */
static bool claim_batch(struct batch *batch, enum hilps_role role, gfp_t gfp)
{
	gfp &= ~(__GFP_ZERO | __GFP_ACCOUNT);

	for (batch->count = 0; batch->count < HILPS_MAX_BATCH; batch->count++) {
		batch->pages[batch->count] = alloc_page(gfp);
		if (!batch->pages[batch->count])
			break;
		gfp = __GFP_NOMEMALLOC | __GFP_NOWARN;
	}
	if (!batch->count)
		return false;

	change_roles(batch, HILPS_CALL_CLAIM_TABLES, role);
	return true;
}

static unsigned int release_batch(struct pool *pool)
{
	struct batch batch;

	pool_take(pool, &batch, HILPS_MAX_BATCH);
	change_roles(&batch, HILPS_CALL_RELEASE_TABLES, 0);
	if (!batch.count)
		return 0;

	/* The inner domain has just flushed every TLB, so little is lost. */
	flush_tlb_all();
	atomic64_inc(&hilps_pool_events[HILPS_EVENT_TLB_FLUSH]);

	for (unsigned int i = 0; i < batch.count; i++)
		__free_page(batch.pages[i]);
	return batch.count;
}

/* A zeroed table that the kernel can only read, or NULL. */
struct page *hilps_table_alloc(enum hilps_role role, gfp_t gfp)
{
	struct pool *pool = &pools[role];
	struct batch batch;
	struct page *page;

	might_alloc(gfp);

	pool_take(pool, &batch, 1);
	while (!batch.count)
		if (!claim_batch(&batch, role, gfp))
			return NULL;

	page = batch.pages[--batch.count];
	if (batch.count)
		pool_add(pool, batch.pages, batch.count);

	if ((gfp & __GFP_ACCOUNT) && memcg_kmem_charge_page(page, gfp, 0)) {
		pool_add(pool, &page, 1);
		return NULL;
	}
	*hilps_table_fill(page) = 0;
	return page;
}

static noinline void empty(u64 *entries)
{
	for (int i = 0; i < PTRS_PER_PTE; i++)
		if (READ_ONCE(entries[i]))
			pgtable_xchg(&entries[i], 0);
}

/*
 * Linux relies on the page allocator to zero a table, so it may free any. The
 * kernel's own may be older than the count of their entries.
 */
void hilps_table_free(struct page *page, enum hilps_role role)
{
	if (unlikely(*hilps_table_fill(page) || role >= HILPS_ROLE_KERNEL_L1))
		empty(page_address(page));

	memcg_kmem_uncharge_page(page, 0);
	if (pool_add(&pools[role], &page, 1) > POOL_MAX)
		release_batch(&pools[role]);
}

static unsigned long pools_count(struct shrinker *shrinker, struct shrink_control *sc)
{
	unsigned long count = 0;

	for (int role = 0; role < HILPS_NR_ROLES; role++)
		count += READ_ONCE(pools[role].count);
	return count ?: SHRINK_EMPTY;
}

static unsigned long pools_scan(struct shrinker *shrinker, struct shrink_control *sc)
{
	unsigned long freed = 0;

	for (int role = 0; role < HILPS_NR_ROLES; role++) {
		unsigned int count;

		while (freed < sc->nr_to_scan && (count = release_batch(&pools[role])))
			freed += count;
	}
	return freed ?: SHRINK_STOP;
}

static int __init pools_init(void)
{
	struct shrinker *shrinker = shrinker_alloc(0, "hilps-tables");

	if (!shrinker)
		return -ENOMEM;
	shrinker->count_objects = pools_count;
	shrinker->scan_objects = pools_scan;
	shrinker_register(shrinker);
	return 0;
}
arch_initcall(pools_init);
