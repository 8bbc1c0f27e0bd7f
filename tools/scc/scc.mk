# SPDX-License-Identifier: GPL-2.0-only
#
# Include this, and "make NAME.scc" turns NAME.c into a sealed module. For more
# sources or archives, add them as prerequisites of NAME.elf.
#
#   SCC_DEVICE    the public key of the device that will run it
#   SCC_SIGNER    the developer's key, from "hilps-protect signer-key"
#   SCC_ID        its ID; NAME by default
#   SCC_STACK     the bytes of its stack
#   SCC_CC        an arm64 compiler
#   SCC_CFLAGS    for that
#   SCC_TOOL      hilps-protect, for the machine that runs make

scc-sdk := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
-include $(scc-sdk)/defaults.mk

CROSS_COMPILE ?= aarch64-linux-gnu-
SCC_CC ?= $(CROSS_COMPILE)gcc
SCC_CFLAGS ?= -O2 -Wall
SCC_ID ?= $(notdir $*)
SCC_STACK ?= 65536
SCC_TOOL ?= hilps-protect

# Nothing sets up a stack guard or relocations, and the kernel has the PAC keys.
scc-cflags := -ffreestanding -fno-pie -fno-stack-protector -U_FORTIFY_SOURCE \
	      -mbranch-protection=none -mno-outline-atomics -fno-asynchronous-unwind-tables \
	      -ffunction-sections -fdata-sections
scc-ldflags := -static -no-pie -nostdlib -T $(scc-sdk)/module.lds \
	       -Wl,--gc-sections,--build-id=none,-z,max-page-size=4096,-z,noexecstack

%.elf: %.c $(scc-sdk)/runtime.a
	$(SCC_CC) $(SCC_CFLAGS) $(scc-cflags) -I$(scc-sdk)/../../include $(scc-ldflags) \
		$(filter %.c %.S %.o,$^) $(filter-out $(scc-sdk)/%,$(filter %.a,$^)) \
		$(scc-sdk)/runtime.a -lgcc -o $@

# It is sealed each time, since make cannot tell that a key or the ID has changed.
.PHONY: scc-always
%.scc: %.elf scc-always
	$(if $(and $(SCC_DEVICE),$(SCC_SIGNER)),,$(error set SCC_DEVICE and SCC_SIGNER to make $@))
	$(SCC_TOOL) module --device='$(SCC_DEVICE)' --signer='$(SCC_SIGNER)' --id='$(SCC_ID)' \
		--stack='$(SCC_STACK)' -- $< $@

# It has the symbols, and is not encrypted.
.PRECIOUS: %.elf
