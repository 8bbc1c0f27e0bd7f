# SPDX-License-Identifier: GPL-2.0-only
# An EXTRA_MAKEFILE that adds the probe to the hypervisor, and builds the guest that drives it.

include $(dir $(lastword $(MAKEFILE_LIST)))probe.mk

$(O)/hypervisor.bin: $(O)/driver.bin

driver-link-flags := $(subst base=$(BASE),base=$(GUEST),$(link-flags))
$(O)/driver.bin: hilps-always
	@mkdir -p $(O)
	@$(CROSS_COMPILE)gcc $(flags) $(driver-link-flags) $(probe)/driver_start.S $(probe)/driver.c \
		-o $(O)/driver.elf
	@$(CROSS_COMPILE)objcopy -O binary $(O)/driver.elf $@

sources += $(probe-sources) $(probe)/probe_hypervisor.c
link-flags += $(addprefix -Xlinker ,$(probe-wraps) --wrap=trap)
