// SPDX-License-Identifier: GPL-2.0-only
/* Linux's IOMMU operations, on tables that the inner domain keeps in frames that this lends. */
#include "dma.h"

#include <linux/idr.h>
#include <linux/pci.h>
#include <linux/platform_device.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "../../../../drivers/iommu/dma-iommu.h"

/* Where devices find the ITS. It is what Linux's own driver uses. */
#define MSI_IOVA	0x8000000
#define MSI_SIZE	SZ_1M

struct domain {
	struct iommu_domain iommu;
	struct hilps_smmu *smmu;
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
static int map_pages(struct iommu_domain *iommu, unsigned long iova, phys_addr_t pa, size_t size,
		     size_t count, int prot, gfp_t gfp, size_t *mapped)
{
	u64 type = prot & IOMMU_MMIO ? HILPS_DMA_DEVICE :
		   prot & IOMMU_CACHE ? 0 : HILPS_DMA_UNCACHED;
	u64 flags = type | (prot & IOMMU_WRITE ? HILPS_DMA_WRITABLE : 0);
	int number = to_domain(iommu)->number, error = 0;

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

static size_t unmap_pages(struct iommu_domain *iommu, unsigned long iova, size_t size, size_t count,
			  struct iommu_iotlb_gather *gather)
{
	count = pages_in_call(iova, count);
	return hilps_refused(dma_call(HILPS_DMA_UNMAP, to_domain(iommu)->number, count, iova, 0)) ?
	       0 : count * PAGE_SIZE;
}

static phys_addr_t iova_to_phys(struct iommu_domain *iommu, dma_addr_t iova)
{
	if (iova >> HILPS_IOVA_BITS)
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

static int attach_dev(struct iommu_domain *iommu, struct device *dev)
{
	const struct iommu_fwspec *spec = dev_iommu_fwspec_get(dev);
	struct domain *domain = to_domain(iommu);
	int error = domain->smmu == dev_iommu_priv_get(dev) ? 0 : -EINVAL;

	for (int i = 0; i < spec->num_ids && !error; i++)
		error = attach_stream(domain, spec->ids[i]);
	return error;
}

static int block_dev(struct iommu_domain *iommu, struct device *dev)
{
	const struct iommu_fwspec *spec = dev_iommu_fwspec_get(dev);
	const struct hilps_smmu *smmu = dev_iommu_priv_get(dev);

	for (int i = 0; i < spec->num_ids; i++)
		dma_call(HILPS_DMA_DETACH, smmu->guard, 0, spec->ids[i], 0);
	return 0;
}

static struct iommu_domain blocked_domain = {
	.type = IOMMU_DOMAIN_BLOCKED,
	.ops = &(const struct iommu_domain_ops){ .attach_dev = block_dev },
};

static struct iommu_domain *alloc_domain(struct device *dev)
{
	struct domain *domain __free(kfree) = kzalloc(sizeof(*domain), GFP_KERNEL);
	int error;

	if (!dev || !domain)
		return ERR_PTR(dev ? -ENOMEM : -ENODEV);
	domain->smmu = dev_iommu_priv_get(dev);
	domain->number = ida_alloc_max(&numbers, HILPS_MAX_DOMAINS - 1, GFP_KERNEL);
	if (domain->number < 0)
		return ERR_PTR(domain->number);

	error = lend(HILPS_DMA_NEW_DOMAIN, domain->smmu->guard, domain->number, GFP_KERNEL);
	if (error) {
		ida_free(&numbers, domain->number);
		return ERR_PTR(error);
	}
	domain->iommu.geometry.aperture_end = BIT_ULL(HILPS_IOVA_BITS) - 1;
	domain->iommu.geometry.force_aperture = true;
	return &no_free_ptr(domain)->iommu;
}

static void free_domain(struct iommu_domain *iommu)
{
	struct domain *domain = to_domain(iommu);
	struct hilps_reply reply;

	do {
		reply = dma_call(HILPS_DMA_END_DOMAIN, domain->number, 0, 0, 0);
		if (reply.result & HILPS_DMA_HAS_FRAME)
			__free_page(phys_to_page(reply.result));
		cond_resched();
	} while (!hilps_refused(reply) && !(reply.result & HILPS_DMA_ENDED));

	if (!hilps_refused(reply))
		ida_free(&numbers, domain->number);
	kfree(domain);
}

static struct iommu_device *probe_device(struct device *dev)
{
	const struct iommu_fwspec *spec = dev_iommu_fwspec_get(dev);
	struct device *owner = bus_find_device_by_fwnode(&platform_bus_type, spec->iommu_fwnode);
	struct hilps_smmu *smmu = owner ? dev_get_drvdata(owner) : NULL;

	put_device(owner);
	if (!smmu)
		return ERR_PTR(-ENODEV);
	for (int i = 0; i < spec->num_ids; i++)
		if (spec->ids[i] >> HILPS_STREAM_BITS)
			return ERR_PTR(dev_err_probe(dev, -ERANGE, "stream %#x is too high\n",
						     spec->ids[i]));
	dev_iommu_priv_set(dev, smmu);
	return &smmu->iommu;
}

static struct iommu_group *device_group(struct device *dev)
{
	return dev_is_pci(dev) ? pci_device_group(dev) : generic_device_group(dev);
}

static int of_xlate(struct device *dev, const struct of_phandle_args *args)
{
	return iommu_fwspec_add_ids(dev, args->args, 1);
}

static void get_resv_regions(struct device *dev, struct list_head *list)
{
	struct iommu_resv_region *region =
		iommu_alloc_resv_region(MSI_IOVA, MSI_SIZE, IOMMU_WRITE | IOMMU_NOEXEC | IOMMU_MMIO,
					IOMMU_RESV_SW_MSI, GFP_KERNEL);

	if (region)
		list_add_tail(&region->list, list);
	iommu_dma_get_resv_regions(dev, list);
}

static bool is_capable(struct device *dev, enum iommu_cap cap)
{
	return cap == IOMMU_CAP_CACHE_COHERENCY || cap == IOMMU_CAP_NOEXEC;
}

/* Whatever iommu.passthrough says. */
static int default_type(struct device *dev)
{
	return IOMMU_DOMAIN_DMA;
}

const struct iommu_ops hilps_iommu_ops = {
	.capable		= is_capable,
	.domain_alloc_paging	= alloc_domain,
	.probe_device		= probe_device,
	.device_group		= device_group,
	.get_resv_regions	= get_resv_regions,
	.of_xlate		= of_xlate,
	.def_domain_type	= default_type,
	.pgsize_bitmap		= PAGE_SIZE,
	.blocked_domain		= &blocked_domain,
	.release_domain		= &blocked_domain,
	.default_domain_ops	= &(const struct iommu_domain_ops){
		.attach_dev	= attach_dev,
		.map_pages	= map_pages,
		.unmap_pages	= unmap_pages,
		.iova_to_phys	= iova_to_phys,
		.free		= free_domain,
	},
};
