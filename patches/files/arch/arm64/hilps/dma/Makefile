# SPDX-License-Identifier: GPL-2.0-only

obj-y := coverage.o guards.o its.o trap.o
obj-$(CONFIG_HILPS_SMMU) += iommu.o ops.o smmu.o

ccflags-remove-y := $(CC_FLAGS_FTRACE)
