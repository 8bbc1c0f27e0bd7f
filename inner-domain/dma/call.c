// SPDX-License-Identifier: GPL-2.0-only
/* The service's one call, and its part in lock-down and resume. */
#include "../core/calls.h"
#include "../core/services.h"
#include "dma.h"

struct lock smmu_lock;

/* The kernel has set the GIC up while it was trusted. No device has been probed yet. */
void dma_lock_down(void)
{
	for_each_guard(guard) {
		examine(guard->range.start, guard->checker);
		if (guard->checker == HILPS_CHECKER_SMMU)
			smmu_start(guard);
		else if (guard->checker == HILPS_CHECKER_ITS && protecting())
			violates(HILPS_RULE_DMA, !its_adopt(guard));
		else if (guard->checker == HILPS_CHECKER_GICR && protecting())
			violates(HILPS_RULE_DMA, !gicr_adopt(guard));
	}
}

/* An SMMU that has lost power comes back letting everything through. */
void dma_resume(void)
{
	for_each_guard(guard) {
		if (guard->checker != HILPS_CHECKER_SMMU || phase != PHASE_LOCKED)
			continue;
		lock(&smmu_lock);
		if (!smmu_is_on(guard))
			smmu_start(guard);
		unlock(&smmu_lock);
	}
}

/* With hilps=off no frame has a role, and the kernel can still write this one. */
static bool borrow(phys_t pa)
{
	if (refuse_if(HILPS_RULE_CALL, !frame_find(pa)) ||
	    (checking() && !frame_hide(pa, ROLE_DMA, 0)))
		return false;
	zero_words(window(pa), PAGE_SIZE);
	hw_publish_to_devices();
	return true;
}

static void give_back(phys_t pa)
{
	if (checking())
		frame_reveal(pa);
}

static u64 on_domain(u64 op, struct domain *domain, u64 count, u64 a, u64 b)
{
	if (refuse_if(HILPS_RULE_CALL, !domain || (domain->ending && op != HILPS_DMA_END_DOMAIN)))
		return HILPS_DMA_UNUSED;

	switch (op) {
	case HILPS_DMA_MAP:
		return domain_map(domain, a, b, count);
	case HILPS_DMA_UNMAP:
		domain_unmap(domain, a, count);
		return 0;
	case HILPS_DMA_LOOK_UP:
		return domain_look_up(domain, a);
	case HILPS_DMA_GROW:
		return domain_grow(domain, a, b);
	case HILPS_DMA_ATTACH:
		return smmu_attach(domain->smmu, a, domain);
	default:
		return domain_end(domain);
	}
}

static u64 on_smmu(u64 op, const struct hilps_guard *smmu, u64 a, u64 b)
{
	if (refuse_if(HILPS_RULE_CALL, !smmu || smmu->checker != HILPS_CHECKER_SMMU))
		return HILPS_DMA_UNUSED;

	switch (op) {
	case HILPS_DMA_NEW_DOMAIN:
		return domain_new(smmu, a, b);
	case HILPS_DMA_GROW_STREAMS:
		return smmu_grow(smmu, a, b);
	case HILPS_DMA_DETACH:
		return smmu_attach(smmu, a, NULL);
	default:
		return smmu_read_event(smmu, this_cpu()->args);
	}
}

static const struct hilps_guard *guard_find(u64 index)
{
	return index < boot.nr_guards ? &boot.guards[index] : NULL;
}

static u64 use_smmu(u64 op, u64 index, u64 count, u64 a, u64 b)
{
	bool lends = op == HILPS_DMA_GROW || op == HILPS_DMA_NEW_DOMAIN ||
		     op == HILPS_DMA_GROW_STREAMS;
	u64 result;

	if (refuse_if(HILPS_RULE_CALL, phase != PHASE_LOCKED) || (lends && !borrow(b)))
		return HILPS_DMA_UNUSED;

	examine(a, b);
	lock(&smmu_lock);
	result = op < HILPS_DMA_NEW_DOMAIN ? on_domain(op, domain_find(index), count, a, b) :
					     on_smmu(op, guard_find(index), a, b);
	unlock(&smmu_lock);

	if (lends && result == HILPS_DMA_UNUSED)
		give_back(b);
	if (op == HILPS_DMA_END_DOMAIN && (result & HILPS_DMA_HAS_FRAME))
		give_back(result & PAGE_MASK);
	return result;
}

u64 call_io(u64 what, u64 a, u64 b)
{
	u64 op = field(what, 15, 0), index = field(what, 31, 16), count = field(what, 63, 32);

	if (op < HILPS_DMA_ITS_COMMAND)
		return use_smmu(op, index, count, a, b);
	if (refuse_if(HILPS_RULE_CALL, op > HILPS_DMA_WRITE || !guard_find(index)))
		return 0;
	if (op == HILPS_DMA_WRITE)
		guard_write(guard_find(index), a, b, count);
	else
		guard_command(guard_find(index));
	return 0;
}
