// SPDX-License-Identifier: GPL-2.0-only
/* Offer the domains of iommu.c to Linux's IOMMU core, whose operations differ in each version. */
#include "dma.h"

#include <linux/amba/bus.h>
#include <linux/pci.h>
#include <linux/platform_device.h>
#include <linux/sizes.h>

#if HILPS_BEFORE_6_1
#include <linux/dma-iommu.h>
#define iommu_alloc_resv_region(start, size, prot, type, gfp) \
	iommu_alloc_resv_region(start, size, prot, type)
#else
#include "../../../../drivers/iommu/dma-iommu.h"
#endif

/* Where devices find the ITS. It is what Linux's own driver uses. */
#define MSI_IOVA	0x8000000
#define MSI_SIZE	SZ_1M

static struct iommu_device *probe_device(struct device *dev)
{
	const struct iommu_fwspec *spec = dev_iommu_fwspec_get(dev);
	struct hilps_smmu *smmu = spec ? hilps_find_smmu(spec->iommu_fwnode) : NULL;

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

#if !HILPS_BEFORE_6_12

static int of_xlate(struct device *dev, const struct of_phandle_args *args)
{
	return iommu_fwspec_add_ids(dev, args->args, 1);
}

static struct iommu_domain *alloc_domain(struct device *dev)
{
	struct iommu_domain *domain = dev ? hilps_iommu_alloc() : NULL;
	int error;

	if (!domain)
		return ERR_PTR(dev ? -ENOMEM : -ENODEV);
	error = hilps_iommu_bind(domain, dev);
	if (error)
		hilps_iommu_free(domain);
	return error ? ERR_PTR(error) : domain;
}

static int block(struct iommu_domain *domain, struct device *dev)
{
	hilps_iommu_block(dev);
	return 0;
}

static struct iommu_domain blocked_domain = {
	.type = IOMMU_DOMAIN_BLOCKED,
	.ops = &(const struct iommu_domain_ops){ .attach_dev = block },
};

#else

static int of_xlate(struct device *dev, struct of_phandle_args *args)
{
	return iommu_fwspec_add_ids(dev, args->args, 1);
}

static struct iommu_domain *alloc_domain(unsigned int type)
{
	struct iommu_domain *domain;

	if (type != IOMMU_DOMAIN_DMA && type != IOMMU_DOMAIN_UNMANAGED)
		return NULL;
	domain = hilps_iommu_alloc();
	if (HILPS_BEFORE_6_1 && domain && type == IOMMU_DOMAIN_DMA &&
	    iommu_get_dma_cookie(domain)) {
		hilps_iommu_free(domain);
		return NULL;
	}
	return domain;
}

#endif
#if HILPS_BEFORE_6_1

static bool are_all_capable(enum iommu_cap cap)
{
	return is_capable(NULL, cap);
}

static int map_page(struct iommu_domain *domain, unsigned long iova, phys_addr_t pa, size_t size,
		    int prot, gfp_t gfp)
{
	return hilps_iommu_map(domain, iova, pa, size, 1, prot, gfp, &size);
}

static size_t unmap_page(struct iommu_domain *domain, unsigned long iova, size_t size,
			 struct iommu_iotlb_gather *gather)
{
	return hilps_iommu_unmap(domain, iova, size, 1, gather);
}

static void free_domain(struct iommu_domain *domain)
{
	iommu_put_dma_cookie(domain);
	hilps_iommu_free(domain);
}

#endif

static const struct iommu_ops ops = {
	.probe_device		= probe_device,
	.device_group		= device_group,
	.get_resv_regions	= get_resv_regions,
	.of_xlate		= of_xlate,
	.def_domain_type	= default_type,
	.pgsize_bitmap		= PAGE_SIZE,
#if !HILPS_BEFORE_6_12
	.domain_alloc_paging	= alloc_domain,
	.blocked_domain		= &blocked_domain,
	.release_domain		= &blocked_domain,
#else
	.domain_alloc		= alloc_domain,
	.release_device		= hilps_iommu_block,
#endif
#if !HILPS_BEFORE_6_1
	.capable		= is_capable,
	.default_domain_ops	= &(const struct iommu_domain_ops){
		.attach_dev	= hilps_iommu_attach,
		.map_pages	= hilps_iommu_map,
		.unmap_pages	= hilps_iommu_unmap,
		.iova_to_phys	= hilps_iommu_look_up,
		.free		= hilps_iommu_free,
	},
#else
	.capable		= are_all_capable,
	.attach_dev		= hilps_iommu_attach,
	.map			= map_page,
	.unmap			= unmap_page,
	.iova_to_phys		= hilps_iommu_look_up,
	.domain_free		= free_domain,
	.put_resv_regions	= generic_iommu_put_resv_regions,
#endif
};

int hilps_iommu_register(struct iommu_device *iommu, struct device *dev)
{
#if HILPS_BEFORE_6_1
	typeof(dev->bus) buses[] = {
		&platform_bus_type, &amba_bustype, IS_ENABLED(CONFIG_PCI) ? &pci_bus_type : NULL,
	};
	int error;

	__iommu_device_set_ops(iommu, &ops);
	iommu_device_set_fwnode(iommu, dev->fwnode);
	error = iommu_device_register(iommu);
	for (int i = 0; i < ARRAY_SIZE(buses) && !error; i++)
		if (buses[i] && buses[i]->iommu_ops != &ops)
			error = bus_set_iommu(buses[i], &ops);
	return error;
#else
	return iommu_device_register(iommu, &ops, dev);
#endif
}
