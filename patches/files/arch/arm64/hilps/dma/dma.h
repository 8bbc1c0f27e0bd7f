/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's side of the "dma" rule. Only the choice of guards, at boot, is trusted. */
#ifndef __HILPS_DMA_H
#define __HILPS_DMA_H

#include "../internal.h"

#include <linux/iommu.h>
#include <linux/of.h>

#include "../inner-domain/include/hilps/dma.h"

#define dma_call(op, index, count, a, b)	\
	hilps_call(HILPS_CALL_IO, HILPS_DMA(op, index, count), a, b)

/* guards.c. Each returns the index of a guard, or -1. */
extern struct hilps_guard hilps_guards[HILPS_MAX_IO_GUARDS];
int hilps_guard_at(phys_addr_t pa, u64 size);
int hilps_smmu_guard(struct device_node *np);

/* its.c. Returns whether it has dealt with the write. */
bool hilps_its_write(int guard, u64 offset, u64 value, unsigned long caller);

/* smmu.c */
struct hilps_smmu {
	struct iommu_device iommu;
	int guard;
};

struct hilps_smmu *hilps_find_smmu(const struct fwnode_handle *node);

/* iommu.c */
struct iommu_domain *hilps_iommu_alloc(void);
void hilps_iommu_free(struct iommu_domain *iommu);
int hilps_iommu_bind(struct iommu_domain *iommu, struct device *dev);
int hilps_iommu_attach(struct iommu_domain *iommu, struct device *dev);
void hilps_iommu_block(struct device *dev);
int hilps_iommu_map(struct iommu_domain *iommu, unsigned long iova, phys_addr_t pa, size_t size,
		    size_t count, int prot, gfp_t gfp, size_t *mapped);
size_t hilps_iommu_unmap(struct iommu_domain *iommu, unsigned long iova, size_t size, size_t count,
			 struct iommu_iotlb_gather *gather);
phys_addr_t hilps_iommu_look_up(struct iommu_domain *iommu, dma_addr_t iova);

/* ops.c */
int hilps_iommu_register(struct iommu_device *iommu, struct device *dev);

#endif /* __HILPS_DMA_H */
