# SPDX-License-Identifier: GPL-2.0-only
#
# Builds $(O)/hypervisor.bin, to run at BASE within SIZE bytes, for a guest at GUEST:
#
#   make O=DIR CROSS_COMPILE=aarch64-linux-gnu- BASE=... SIZE=... GUEST=...

O ?= build
$(foreach name,BASE SIZE GUEST,$(if $($(name)),,$(error set $(name))))

$(O)/hypervisor.bin: $(O)/hypervisor.elf
	@$(CROSS_COMPILE)objcopy -O binary $< $@

include ../lib/lib.mk

sources := head.S main.c memory.c trap.c $(hilps-sources)
flags := -std=gnu11 -O2 -g -Wall -Wextra -Wmissing-prototypes -ffreestanding -fno-pie \
	 -fno-stack-protector -fno-asynchronous-unwind-tables -mgeneral-regs-only -mstrict-align \
	 -mbranch-protection=none -I. $(call hilps-flags,$(O),el2,vectors) \
	 -DHYPERVISOR_BASE=$(BASE)ULL -DHYPERVISOR_SIZE=$(SIZE) -DGUEST_BASE=$(GUEST)
link-flags := -nostdlib -static -no-pie -Wl,--build-id=none,-z,max-page-size=4096 \
	      -Wl,--defsym=base=$(BASE) -T hypervisor.lds

include $(EXTRA_MAKEFILE)

# It is so small that all of it is compiled each time.
$(O)/hypervisor.elf: $(call hilps-blob,$(O),el2) hilps-always
	@$(foreach file,$(sources),$(CROSS_COMPILE)gcc $(flags) \
		$(if $(filter %.S,$(file)),-D__ASSEMBLY__) -c $(file) -o $(O)/$(notdir $(file)).o &&) \
		$(CROSS_COMPILE)gcc $(link-flags) $(patsubst %,$(O)/%.o,$(notdir $(sources))) -o $@

sparse:
	@sparse --arch=arm64 -Wsparse-error -nostdinc $(filter -D% -I%,$(flags)) \
		-isystem $(shell $(CROSS_COMPILE)gcc -print-file-name=include) $(filter %.c,$(sources))

.PHONY: sparse
