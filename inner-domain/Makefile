# SPDX-License-Identifier: GPL-2.0-only
#
# Builds the inner domain, alone, into $(O)/inner-domain.bin:
#
#   make O=DIR CROSS_COMPILE=aarch64-linux-gnu-
#
# WATCH=y adds the watch service, which needs what crypto/take-sodium.sh has put
# in libsodium/, or in SODIUM=DIR. It is the default if those files are there.
# PROTECT=y adds the protect service. It needs WATCH=y, and is then the default.
# SCC=y adds sealed modules to that in the same way, and SCC_PAGER=y their pager.
# DMA=n leaves out the dma rule.
#
# LEVEL=el2, el3 or sel1 builds it for a hypervisor, a monitor or a secure
# payload, with none of those.
#
# Kbuild runs this too. It passes in its tools, but none of its flags.

here := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
O ?= build
SODIUM ?= $(here)/libsodium
include $(here)/crypto/sodium.mk
LEVEL := el1
ifeq ($(LEVEL),el1)
WATCH ?= $(if $(sodium-hash-sources),y,n)
DMA ?= y
endif
PROTECT ?= $(WATCH)
SCC ?= $(PROTECT)
SCC_PAGER ?= $(SCC)

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin LD),default)
LD := $(CROSS_COMPILE)ld
endif
OBJCOPY ?= $(CROSS_COMPILE)objcopy

find = $(sort $(wildcard $(addprefix $(here)/,$(1))))

firmware-calls := $(call find,core/firmware.c arm64/firmware.S)
sources := $(filter-out $(firmware-calls),$(call find,core/*.c arm64/*.c))

ifeq ($(LEVEL),el1)
sources += $(call find,el1/*.c el1/entry.S el1/gate.S) $(firmware-calls)
includes := -I$(here)/include -I$(here)/el1
else
$(if $(call find,ttbr0/$(LEVEL)/level.h),,$(error LEVEL must be el1, el2, el3 or sel1))
$(if $(filter y,$(WATCH) $(DMA)),$(error only LEVEL=el1 has services))
sources := $(filter-out %/hide.c %/list.c,$(sources)) \
	   $(call find,ttbr0/*.c ttbr0/*.S ttbr0/$(LEVEL)/*.c) \
	   $(if $(filter el2,$(LEVEL)),$(firmware-calls))
includes := -I$(here)/include -I$(here)/ttbr0 -I$(here)/ttbr0/$(LEVEL)
# Firmware runs with alignment checks on.
level-flags := -mstrict-align
endif

ifeq ($(WATCH),y)
$(if $(sodium-hash-sources),,$(error the watch service needs libsodium's sources in $(SODIUM)))
sources += $(call find,crypto/keys.c crypto/support.c crypto/libc/*.c watch/*.c watch/apps/*.c)
library-sources := $(sodium-hash-sources)
includes += -I$(here)/crypto/libc $(sodium-includes)
endif

ifeq ($(PROTECT),y)
$(if $(filter y,$(WATCH)),,$(error the protect service needs WATCH=y))
$(if $(sodium-container-sources),,$(error $(SODIUM) lacks the files for the protect service))
sources += $(call find,crypto/container.c protect/*.c el1/run.S)
library-sources += $(sodium-container-sources)
includes += -DCONFIG_HILPS_PROTECT
endif

ifeq ($(SCC),y)
$(if $(filter y,$(PROTECT)),,$(error sealed modules need PROTECT=y))
sources += $(call find,scc/*.c $(if $(filter y,$(SCC_PAGER)),pager/*.c))
endif

ifeq ($(DMA),y)
sources += $(call find,dma/*.c)
includes += -DCONFIG_HILPS_DMA
endif

library := $(patsubst $(SODIUM)/%,$(O)/libsodium/%.o,$(library-sources))
objects := $(patsubst $(here)/%,$(O)/%.o,$(sources)) $(library)

# The kernel controls the PAC keys, the FP state and the stack guard, so the
# blob uses none of them. x15 holds this_cpu(), and x18 stays the kernel's.
cflags := -std=gnu11 -O2 -g -Wall -Wextra -Wno-unused-parameter -Wmissing-prototypes \
	  -Wno-missing-field-initializers \
	  -ffreestanding -fno-common -fno-pic -fno-pie -fno-strict-aliasing \
	  -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables \
	  -mlittle-endian -mgeneral-regs-only -mbranch-protection=none \
	  -mno-outline-atomics -mfix-cortex-a53-835769 -ffixed-x15 -ffixed-x18 \
	  -mcmodel=tiny -Wframe-larger-than=2048 $(level-flags)
$(O)/libsodium/%.o $(O)/crypto/%.o: cflags += -ffunction-sections -fdata-sections

$(O)/inner-domain.bin: $(O)/inner-domain.elf
	@$(OBJCOPY) -O binary $< $@

# Link again when an object leaves the list, too.
$(O)/objects: FORCE
	@mkdir -p $(@D)
	@echo $(objects) | cmp -s - $@ || echo $(objects) >$@

# Compile again for another level, or when a service comes or goes.
options := $(LEVEL) $(WATCH) $(PROTECT) $(DMA)
$(O)/services: FORCE
	@mkdir -p $(@D)
	@echo $(options) | cmp -s - $@ || echo $(options) >$@

$(filter-out $(library),$(objects)) $(O)/blob.lds: $(O)/services

$(O)/inner-domain.elf: $(O)/blob.lds $(objects) $(O)/objects
	@$(LD) -EL -static --no-undefined -z max-page-size=4096 -z noexecstack \
		--gc-sections --fix-cortex-a53-843419 -T $< $(objects) -o $@

$(library): $(O)/libsodium/%.o: $(SODIUM)/% $(here)/Makefile
	@mkdir -p $(@D)
	@$(CC) $(includes) $(cflags) $(sodium-flags) -c $< -o $@

$(O)/%.c.o: $(here)/%.c $(here)/Makefile
	@mkdir -p $(@D)
	@$(CC) $(includes) $(cflags) -MMD -MP -c $< -o $@

$(O)/%.S.o: $(here)/%.S $(here)/Makefile
	@mkdir -p $(@D)
	@$(CC) $(includes) -D__ASSEMBLY__ -mlittle-endian -g -MMD -MP -c $< -o $@

$(O)/blob.lds: $(here)/arm64/blob.lds.S
	@mkdir -p $(@D)
	@$(CC) $(includes) -D__ASSEMBLY__ -E -P -MMD -MP -MT $@ -MF $(O)/script.d $< -o $@

sparse:
	@for file in $(filter %.c,$(sources)); do \
		sparse --arch=arm64 -ffreestanding -Wsparse-error -nostdinc \
			-isystem $(shell $(CC) -print-file-name=include) $(includes) $$file || exit; \
	done

-include $(objects:.o=.d) $(O)/script.d

.PHONY: sparse FORCE
.DELETE_ON_ERROR:
