// SPDX-License-Identifier: GPL-2.0-only
/* Linux's IOMMU domains, on tables that the inner domain keeps in frames that this lends. */
#include "dma.h"

#include <linux/idr.h>
#include <linux/slab.h>

struct domain {
	struct iommu_domain iommu;
	struct hilps_smmu *smmu;	/* NULL until the inner domain knows it */
	int number;
};

static DEFINE_IDA(numbers);

static struct domain *to_domain(struct iommu_domain *iommu)
{
	return container_of(iommu, struct domain, iommu);
}

static int lend(enum hilps_dma_op op, int index, u64 what, gfp_t gfp)
{
	struct page *page = alloc_page(gfp & ~(GFP_ZONEMASK | __GFP_COMP));
	struct hilps_reply reply;

	if (!page)
		return -ENOMEM;
	reply = dma_call(op, index, 0, what, page_to_phys(page));
	if (reply.result == HILPS_DMA_UNUSED)
		__free_page(page);
	return hilps_refused(reply) ? -ENOSPC : 0;
}

static size_t pages_in_call(unsigned long iova, size_t count)
{
	return min3(count, (size_t)HILPS_MAX_DMA_PAGES, PTRS_PER_PTE - pte_index(iova));
}

/* The core calls again for the rest. */
int hilps_iommu_map(struct iommu_domain *iommu, unsigned long iova, phys_addr_t pa, size_t size,
		    size_t count, int prot, gfp_t gfp, size_t *mapped)
{
	u64 type = prot & IOMMU_MMIO ? HILPS_DMA_DEVICE :
		   prot & IOMMU_CACHE ? 0 : HILPS_DMA_UNCACHED;
	u64 flags = type | (prot & IOMMU_WRITE ? HILPS_DMA_WRITABLE : 0);
	int number = to_domain(iommu)->number, error = 0;

	if (!to_domain(iommu)->smmu)
		return -ENODEV;
	if (!(prot & (IOMMU_READ | IOMMU_WRITE)))
		return -EINVAL;
	count = pages_in_call(iova, count);
	while (!error) {
		struct hilps_reply reply = dma_call(HILPS_DMA_MAP, number, count, iova, pa | flags);

		if (hilps_refused(reply))
			return -EPERM;
		if (reply.result != HILPS_DMA_NEEDS_FRAME) {
			*mapped = count * PAGE_SIZE;
			break;
		}
		error = lend(HILPS_DMA_GROW, number, iova, gfp);
	}
	return error;
}

size_t hilps_iommu_unmap(struct iommu_domain *iommu, unsigned long iova, size_t size, size_t count,
			 struct iommu_iotlb_gather *gather)
{
	if (!to_domain(iommu)->smmu)
		return 0;
	count = pages_in_call(iova, count);
	return hilps_refused(dma_call(HILPS_DMA_UNMAP, to_domain(iommu)->number, count, iova, 0)) ?
	       0 : count * PAGE_SIZE;
}

phys_addr_t hilps_iommu_look_up(struct iommu_domain *iommu, dma_addr_t iova)
{
	if (!to_domain(iommu)->smmu || iova >> HILPS_IOVA_BITS)
		return 0;
	return dma_call(HILPS_DMA_LOOK_UP, to_domain(iommu)->number, 0, iova, 0).result;
}

static int attach_stream(struct domain *domain, u32 stream)
{
	int error = 0;

	while (!error) {
		struct hilps_reply reply = dma_call(HILPS_DMA_ATTACH, domain->number, 0, stream, 0);

		if (hilps_refused(reply))
			return -ERANGE;
		if (reply.result != HILPS_DMA_NEEDS_FRAME)
			break;
		error = lend(HILPS_DMA_GROW_STREAMS, domain->smmu->guard, stream, GFP_KERNEL);
	}
	return error;
}

/* A domain belongs to one SMMU, that of its first device. */
int hilps_iommu_bind(struct iommu_domain *iommu, struct device *dev)
{
	struct hilps_smmu *smmu = dev_iommu_priv_get(dev);
	struct domain *domain = to_domain(iommu);
	int error;

	if (domain->smmu)
		return domain->smmu == smmu ? 0 : -EINVAL;
	error = lend(HILPS_DMA_NEW_DOMAIN, smmu->guard, domain->number, GFP_KERNEL);
	if (!error)
		domain->smmu = smmu;
	return error;
}

int hilps_iommu_attach(struct iommu_domain *iommu, struct device *dev)
{
	const struct iommu_fwspec *spec = dev_iommu_fwspec_get(dev);
	int error = hilps_iommu_bind(iommu, dev);

	for (int i = 0; i < spec->num_ids && !error; i++)
		error = attach_stream(to_domain(iommu), spec->ids[i]);
	return error;
}

void hilps_iommu_block(struct device *dev)
{
	const struct iommu_fwspec *spec = dev_iommu_fwspec_get(dev);
	const struct hilps_smmu *smmu = dev_iommu_priv_get(dev);

	for (int i = 0; smmu && i < spec->num_ids; i++)
		dma_call(HILPS_DMA_DETACH, smmu->guard, 0, spec->ids[i], 0);
}

struct iommu_domain *hilps_iommu_alloc(void)
{
	struct domain *domain = kzalloc(sizeof(*domain), GFP_KERNEL);

	if (!domain)
		return NULL;
	domain->number = ida_alloc_max(&numbers, HILPS_MAX_DOMAINS - 1, GFP_KERNEL);
	if (domain->number < 0) {
		kfree(domain);
		return NULL;
	}
	domain->iommu.geometry.aperture_end = BIT_ULL(HILPS_IOVA_BITS) - 1;
	domain->iommu.geometry.force_aperture = true;
	return &domain->iommu;
}

/* Takes its frames back. Returns false if the inner domain keeps it. */
static bool end(const struct domain *domain)
{
	struct hilps_reply reply;

	do {
		reply = dma_call(HILPS_DMA_END_DOMAIN, domain->number, 0, 0, 0);
		if (reply.result & HILPS_DMA_HAS_FRAME)
			__free_page(phys_to_page(reply.result));
		cond_resched();
	} while (!hilps_refused(reply) && !(reply.result & HILPS_DMA_ENDED));
	return !hilps_refused(reply);
}

void hilps_iommu_free(struct iommu_domain *iommu)
{
	struct domain *domain = to_domain(iommu);

	if (!domain->smmu || end(domain))
		ida_free(&numbers, domain->number);
	kfree(domain);
}
