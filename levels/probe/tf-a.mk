# SPDX-License-Identifier: GPL-2.0-only
# An EXTRA_MAKEFILE that adds the probe to BL31 and the TSP.

include $(dir $(lastword $(MAKEFILE_LIST)))probe.mk

BL31_ASFLAGS += -D__ASSEMBLY__
BL32_ASFLAGS += -D__ASSEMBLY__
BL31_SOURCES += $(probe-sources) $(probe)/probe_bl31.c
BL31_LDFLAGS += $(probe-wraps)
BL32_SOURCES += $(probe-sources) $(probe)/probe_tsp.c
BL32_LDFLAGS += $(probe-wraps) --wrap=tsp_smc_handler
BL32_CPPFLAGS += -Ibl32/tsp
