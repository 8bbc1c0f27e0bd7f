# SPDX-License-Identifier: GPL-2.0-only
#
# The two examples, built against an installed SDK as any application would be.
#
#   make O=DIR SDK=DIR MBEDTLS=DIR CC=... [SCC_DEVICE=FILE SCC_SIGNER=FILE] [DESTDIR=DIR install]
#
# MBEDTLS holds what take-mbedtls.sh has put there, since libsodium has no SHA-1.
# With SEALED=n the modules stay ELF files, to be sealed for each device later.

O ?= ../../../build/scc-examples
SDK ?= ../../../build/sdk
PREFIX ?= /usr
warnings := -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
CFLAGS ?= -O2 $(warnings)
SCC_CFLAGS = -O2 $(warnings)
SCC_ID = scc-$(notdir $*)

ifeq ($(origin CC),default)
CC = $(SCC_CC)
endif

programs := $(O)/scc-crypt $(O)/scc-otp
modules := $(patsubst %,$(O)/%.$(if $(filter n,$(SEALED)),elf,scc),crypt otp)

all: $(programs) $(modules)

include $(SDK)/lib/scc/scc.mk

hmac := $(sort $(wildcard $(MBEDTLS)/library/*.c))
$(if $(hmac),,$(error MBEDTLS= must name Mbed TLS's files))

$(programs): $(O)/scc-%: scc-%.c common.c common.h %.h
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -D_GNU_SOURCE -DMODULES='"$(PREFIX)/lib/scc"' -I$(SDK)/include $(CPPFLAGS) \
		$(CFLAGS) $(LDFLAGS) $(filter %.c,$^) -L$(SDK)/lib -lscc -o $@

$(O)/crypt.elf: crypt.h
$(O)/otp.elf: otp.h otp_mbedtls.h $(hmac)
$(O)/%.elf: SCC_CFLAGS += -I. -isystem $(MBEDTLS)/include -DMBEDTLS_CONFIG_FILE='"otp_mbedtls.h"'

# scc.mk builds beside the source.
$(O)/%.c: %.c
	install -D -m 0644 $< $@

install: all
	install -D -m 0755 -t $(DESTDIR)$(PREFIX)/bin $(programs)
	install -D -m 0644 -t $(DESTDIR)$(PREFIX)/lib/scc $(modules)

.PHONY: all install
.DELETE_ON_ERROR:
