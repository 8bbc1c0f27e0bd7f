# SPDX-License-Identifier: GPL-2.0-only
# How to compile what take-sodium.sh has left in $(SODIUM).

sodium-sources = $(sort $(wildcard $(SODIUM)/*.c))
sodium-includes = -isystem $(SODIUM) -isystem $(SODIUM)/sodium -DSODIUM_STATIC
sodium-flags := -w -DCONFIGURED=1 -DNATIVE_LITTLE_ENDIAN
