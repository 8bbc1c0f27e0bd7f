# SPDX-License-Identifier: GPL-2.0-only
# How to compile what take-sodium.sh has left in $(SODIUM).

sodium-hash-sources = $(sort $(wildcard $(SODIUM)/*.c))
sodium-container-sources = $(sort $(wildcard $(SODIUM)/*/*.c $(SODIUM)/*/*/*.c))
sodium-sources = $(strip $(sodium-hash-sources) $(sodium-container-sources))
sodium-includes = -isystem $(SODIUM) -isystem $(SODIUM)/sodium -DSODIUM_STATIC
sodium-flags := -w -DCONFIGURED=1 -DNATIVE_LITTLE_ENDIAN -DHAVE_TI_MODE
