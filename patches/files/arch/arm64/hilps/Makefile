# SPDX-License-Identifier: GPL-2.0-only

obj-y := blob.o entry.o image_tables.o loader.o lock_down.o memory_map.o \
	 options.o pgalloc.o pgtable.o pool.o registers.o report.o sysfs.o text.o

# The inner domain has its own Makefile and flags, and is linked alone.
blob := $(obj)/inner-domain.out/inner-domain.bin

$(blob): FORCE
	$(Q)$(MAKE) -s -f $(srctree)/arch/arm64/hilps/inner-domain/Makefile O=$(@D) \
		CC="$(CC) $(CLANG_FLAGS)" LD="$(LD)" OBJCOPY="$(OBJCOPY)"

$(obj)/blob.o: $(blob)
AFLAGS_blob.o := -DHILPS_BLOB='"$(blob)"'

clean-files := inner-domain.out
