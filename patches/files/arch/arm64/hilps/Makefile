# SPDX-License-Identifier: GPL-2.0-only

obj-y := blob.o calls.o console.o cpus.o el2.o entry.o firmware.o image_tables.o \
	 loader.o lock_down.o memory_map.o options.o pgalloc.o pgtable.o pool.o \
	 registers.o report.o sysfs.o text.o
obj-$(CONFIG_HILPS_LISTS) += list.o
obj-$(CONFIG_HILPS_WATCH) += watch/
obj-$(CONFIG_HILPS_PROTECT) += protect/
obj-$(CONFIG_HILPS_SCC) += scc/
obj-$(CONFIG_HILPS_DMA) += dma/
obj-$(CONFIG_MODULES) += module.o
subdir- := scan

# Older kernels are built as C89.
subdir-ccflags-y := -std=gnu11 -Wno-declaration-after-statement

# These stand in for single instructions, in places that cannot be traced.
ccflags-remove-y := $(CC_FLAGS_FTRACE)

quiet_cmd_vendor_calls = GEN     $@
      cmd_vendor_calls = $(CONFIG_SHELL) $< '$(subst ",,$(CONFIG_HILPS_FIRMWARE_CALLS))' >$@

$(obj)/vendor_calls.h: $(srctree)/arch/arm64/hilps/vendor_calls.sh FORCE
	$(call if_changed,vendor_calls)

$(obj)/firmware.o: $(obj)/vendor_calls.h
targets += vendor_calls.h

# The inner domain has its own Makefile and flags, and is linked alone.
blob := $(obj)/inner-domain.out/inner-domain.bin

$(blob): FORCE
	$(Q)$(MAKE) -s -f $(srctree)/arch/arm64/hilps/inner-domain/Makefile O=$(@D) \
		CC="$(CC) $(CLANG_FLAGS)" LD="$(LD)" OBJCOPY="$(OBJCOPY)" \
		WATCH=$(if $(CONFIG_HILPS_WATCH),y,n) PROTECT=$(if $(CONFIG_HILPS_PROTECT),y,n) \
		SCC=$(if $(CONFIG_HILPS_SCC),y,n) SCC_PAGER=$(if $(CONFIG_HILPS_SCC_PAGER),y,n) \
		DMA=$(if $(CONFIG_HILPS_DMA),y,n)

$(obj)/blob.o: $(blob)
# With the sum, no compiler cache can give back an object that has an older blob in it.
AFLAGS_blob.o = -DHILPS_BLOB='"$(blob)"' \
		-DHILPS_BLOB_SUM=$(firstword $(shell cksum $(blob) 2>/dev/null))

clean-files := inner-domain.out
