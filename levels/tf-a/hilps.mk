# SPDX-License-Identifier: GPL-2.0-only
# Puts BL31, and the TSP if there is one, under inner domains. plat/qemu includes this.

hilps-here := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
# TF-A's own rules come later, and one of those must stay the first.
hilps-goal := $(.DEFAULT_GOAL)
include $(hilps-here)/../lib/lib.mk

hilps-need = $(if $(filter-out $(2),$($(1))),$(error HILPS_DIR needs $(1) to be $(2)))
$(call hilps-need,ARCH,aarch64)
$(call hilps-need,SPD,none tspd)
$(call hilps-need,BL32_RAM_LOCATION,tdram)
$(foreach name,CTX_INCLUDE_EL2_REGS EL3_EXCEPTION_HANDLING ENABLE_PAUTH ENABLE_PIE ENABLE_RME \
	  ERRATA_SPECULATIVE_AT RESET_TO_BL31 SEPARATE_NOBITS_REGION SPM_MM \
	  TSP_NS_INTR_ASYNC_PREEMPT,$(call hilps-need,$(name),0))

# The caches are on whenever the outer domain runs.
override HW_ASSISTED_COHERENCY := 1
override USE_COHERENT_MEM := 0
# These replace the vectors, and write SCTLR or IMPDEF registers.
override WORKAROUND_CVE_2017_5715 := 0
override WORKAROUND_CVE_2018_3639 := 0
override WORKAROUND_CVE_2022_23960 := 0

$(eval $(call add_define_val,HILPS,1))

# Given the image, its level, and its vectors
define hilps-image
$(call uppercase,$(1))_SOURCES += $(hilps-sources) $(hilps-here)/hilps_image.c
$(call uppercase,$(1))_CPPFLAGS += -I$(hilps-here) $(call hilps-flags,$(BUILD_PLAT),$(2),$(3))
$(BUILD_PLAT)/$(1)/hilps_blob.o: $(call hilps-blob,$(BUILD_PLAT),$(2))
endef

BL31_SOURCES := $(filter-out lib/cpus/%,$(BL31_SOURCES)) \
		$(hilps-here)/hilps_bl31.c $(hilps-here)/hilps_cpus.S
$(eval $(call hilps-image,bl31,el3,runtime_exceptions))
ifeq ($(SPD),tspd)
$(eval $(call hilps-image,bl32,sel1,tsp_exceptions))
endif

include $(EXTRA_MAKEFILE)
.DEFAULT_GOAL := $(hilps-goal)
