# SPDX-License-Identifier: GPL-2.0-only
# For the makefile of a port. HILPS_MODE is enforce, audit or off.

hilps-lib := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
hilps-inner := $(abspath $(hilps-lib)/../../inner-domain)
hilps-sources := $(addprefix $(hilps-lib)/hilps_,blob.S call.c loader.c)

HILPS_MODE ?= enforce
hilps-mode-enforce := HILPS_MODE_ENFORCE
hilps-mode-audit := HILPS_MODE_AUDIT
hilps-mode-off := HILPS_MODE_OFF
$(if $(hilps-mode-$(HILPS_MODE)),,$(error HILPS_MODE must be enforce, audit or off))

# Where the blob of a level goes, given the port's output folder and el2, el3 or sel1
hilps-blob = $(abspath $(1))/inner-$(2)/inner-domain.bin

# Preprocessor flags, given the same two and the name of the port's vectors
hilps-flags = -I$(hilps-lib) -I$(hilps-inner)/include -DHILPS_EL=$(lastword $(subst el, ,$(2))) \
	      -DHILPS_MODE=$(hilps-mode-$(HILPS_MODE)) -DHILPS_BLOB='"$(hilps-blob)"' \
	      -DHILPS_OWN_VECTORS=$(3)

# The port's own variables, such as CC and O, are not for the blob.
%/inner-domain.bin: MAKEOVERRIDES :=
%/inner-domain.bin: hilps-always
	@$(MAKE) --no-print-directory -s -C $(hilps-inner) O=$(@D) CROSS_COMPILE=$(CROSS_COMPILE) \
		LEVEL=$(patsubst inner-%,%,$(notdir $(@D)))

.PHONY: hilps-always
