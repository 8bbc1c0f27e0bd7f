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

/* iommu.c */
extern const struct iommu_ops hilps_iommu_ops;

#endif /* __HILPS_DMA_H */
