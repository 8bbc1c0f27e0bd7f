// SPDX-License-Identifier: GPL-2.0-only
/* The tables of a domain, and what their leaves may map. All leaves are pages. */
#include "dma.h"

#define ROOT_LEVEL	1
#define LEAF_BASE	(DESC_TABLE | BIT(6) | GENMASK(9, 8) | DESC_AF | DESC_NG | \
			 DESC_PXN | DESC_UXN)
#define ATTRIBUTES	(HILPS_DMA_UNCACHED | HILPS_DMA_DEVICE)

_Static_assert(sizeof(struct domain) <= PAGE_SIZE, "a domain takes one frame");

static struct domain *domains[HILPS_MAX_DOMAINS];

struct domain *domain_find(u64 number)
{
	return number < HILPS_MAX_DOMAINS ? domains[number] : NULL;
}

u64 domain_new(const struct hilps_guard *smmu, u64 number, phys_t pa)
{
	struct domain *domain = window(pa);

	if (refuse_if(HILPS_RULE_CALL, number >= smmu_max_domains(smmu) || domains[number]))
		return HILPS_DMA_UNUSED;
	domain->smmu = smmu;
	domain->number = number;
	smmu_describe(domain);
	domains[number] = domain;
	return 0;
}

/* The leaf for @iova, or the empty entry above it that ends the walk. */
static u64 *descend(struct domain *domain, u64 iova, unsigned int *level)
{
	u64 *entry = &domain->root[iova >> level_shift(ROOT_LEVEL)];

	for (*level = ROOT_LEVEL; *level < LAST_LEVEL && *entry;)
		entry = window(desc_entry(*entry, ++*level, iova));
	return entry;
}

/* NULL if the pages have no table. */
static u64 *find_leaves(struct domain *domain, u64 iova)
{
	unsigned int level;
	u64 *entry = descend(domain, iova, &level);

	return level == LAST_LEVEL ? entry : NULL;
}

static bool check_range(u64 iova, u64 count)
{
	return !refuse_if(HILPS_RULE_CALL, iova >> HILPS_IOVA_BITS || iova % PAGE_SIZE ||
			  count - 1 >= HILPS_MAX_DMA_PAGES ||
			  iova / PAGE_SIZE % TABLE_ENTRIES + count > TABLE_ENTRIES);
}

u64 domain_grow(struct domain *domain, u64 iova, phys_t pa)
{
	unsigned int level;
	u64 *entry = check_range(iova, 1) ? descend(domain, iova, &level) : NULL;

	if (!entry || level == LAST_LEVEL)
		return HILPS_DMA_UNUSED;

	if (level > ROOT_LEVEL && !domain->has_spare) {
		domain->spare = pa;
		domain->has_spare = true;
		return 0;
	}
	if (level > ROOT_LEVEL) {
		if (refuse_if(HILPS_RULE_CALL, !chains_add_table(pa, domain->spare)))
			return HILPS_DMA_UNUSED;
		domain->has_spare = false;
	}
	WRITE_ONCE(*entry, pa | DESC_TABLE);
	return 0;
}

/* The role may change at once, but that then finds the leaf in the frame's chain. */
static bool check_page(phys_t pa, bool writable)
{
	const struct frame *frame = frame_find(pa);
	enum hilps_role role = frame ? READ_ONCE(frame->role) : HILPS_ROLE_DATA;

	examine(pa, writable);
	if (!frame)
		return !violates(HILPS_RULE_DMA, !is_device(pa, PAGE_SIZE)) &&
		       !violates(HILPS_RULE_DMA, writable && overlaps_guard(pa, PAGE_SIZE));
	return !refuse_if(HILPS_RULE_DMA, range_overlaps(&boot.inner, pa, PAGE_SIZE)) &&
	       !refuse_if(HILPS_RULE_DMA, role_is_hidden(role) || role == HILPS_ROLE_CHANGING) &&
	       !refuse_if(HILPS_RULE_DMA, writable && role_is_table(role)) &&
	       !violates(HILPS_RULE_DMA, writable && role != HILPS_ROLE_DATA);
}

u64 domain_map(struct domain *domain, u64 iova, u64 what, u64 count)
{
	const bool writable = what & HILPS_DMA_WRITABLE;
	const u64 bits = LEAF_BASE | (what & ATTRIBUTES) | (writable ? 0 : DESC_RDONLY);
	const phys_t pa = what & DESC_ADDRESS;
	u64 *leaves;

	if (!check_range(iova, count))
		return 0;
	leaves = find_leaves(domain, iova);
	for (u64 i = 0; i < count; i++)
		if ((protecting() && !check_page((pa + i * PAGE_SIZE) & DESC_ADDRESS, writable)) ||
		    refuse_if(HILPS_RULE_CALL, leaves && leaves[i]))
			return 0;
	if (!leaves)
		return HILPS_DMA_NEEDS_FRAME;

	for (u64 i = 0; i < count; i++)
		leaf_link(&leaves[i], ((pa + i * PAGE_SIZE) & DESC_ADDRESS) | bits);
	hw_publish_to_devices();
	return 0;
}

/* It waits under the lock, so no change of role finds a chain empty while a TLB has a leaf. */
void domain_unmap(struct domain *domain, u64 iova, u64 count)
{
	u64 *leaves = check_range(iova, count) ? find_leaves(domain, iova) : NULL;

	if (!leaves)
		return;
	for (u64 i = 0; i < count; i++) {
		leaf_unlink(&leaves[i]);
		WRITE_ONCE(leaves[i], 0);
	}
	smmu_forget(domain, iova, count);
}

u64 domain_look_up(struct domain *domain, u64 iova)
{
	u64 *leaf = check_range(iova & PAGE_MASK, 1) ? find_leaves(domain, iova) : NULL;

	return leaf && *leaf ? (*leaf & DESC_ADDRESS) + iova % PAGE_SIZE : 0;
}

static u64 take_table(u64 *entry)
{
	phys_t pa = *entry & DESC_ADDRESS;

	*entry = 0;
	return pa | HILPS_DMA_HAS_FRAME;
}

/* Take the first table out of one that is below the root; or that one itself, once it is empty. */
static u64 prune(struct domain *domain, u64 *above)
{
	u64 *entry = window(*above & DESC_ADDRESS), *end = entry + TABLE_ENTRIES, *leaves;

	while (entry < end && !*entry)
		entry++;
	if (entry == end)
		return take_table(above);

	leaves = window(*entry & DESC_ADDRESS);
	for (unsigned int i = 0; i < TABLE_ENTRIES; i++)
		if (leaves[i])
			leaf_unlink(&leaves[i]);
	domain->spare = chains_remove_table(address_of(leaves));
	domain->has_spare = true;
	return take_table(entry);
}

/* No stream can walk it, and after the first step no TLB has any of it. */
u64 domain_end(struct domain *domain)
{
	if (refuse_if(HILPS_RULE_CALL, domain->streams))
		return 0;
	if (!domain->ending)
		smmu_forget_all(domain->smmu);
	domain->ending = true;

	if (domain->has_spare) {
		domain->has_spare = false;
		return domain->spare | HILPS_DMA_HAS_FRAME;
	}
	for (u64 *entry = domain->root; entry < domain->root + ROOT_ENTRIES; entry++)
		if (*entry)
			return prune(domain, entry);

	domains[domain->number] = NULL;
	return address_of(domain) | HILPS_DMA_HAS_FRAME | HILPS_DMA_ENDED;
}
