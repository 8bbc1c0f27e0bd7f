# SPDX-License-Identifier: GPL-2.0-only
#
#   make O=DIR CC=... SODIUM=DIR [DESTDIR=DIR PREFIX=/usr install]
#
# SODIUM holds what the inner domain's crypto/take-sodium.sh has put there.

O ?= ../../build/hilpsctl
PREFIX ?= /usr
INNER ?= ../../inner-domain
CFLAGS ?= -O2 -Wall -Wextra -Wno-unused-parameter -Wmissing-prototypes

include $(INNER)/crypto/sodium.mk
$(if $(sodium-hash-sources),,$(error SODIUM= must name libsodium's files))

flags := -std=gnu11 -D_GNU_SOURCE -I$(INNER)/include $(sodium-includes) $(CPPFLAGS) $(CFLAGS)
library := $(patsubst $(SODIUM)/%.c,$(O)/%.o,$(sodium-hash-sources))

$(O)/hilpsctl: $(wildcard *.[ch] $(INNER)/include/hilps/*.h) $(INNER)/crypto/support.c $(library)
	$(CC) $(flags) $(LDFLAGS) $(filter-out %.h,$^) -o $@

$(O)/%.o: $(SODIUM)/%.c
	@mkdir -p $(@D)
	$(CC) $(flags) $(sodium-flags) -c $< -o $@

install: $(O)/hilpsctl
	install -D -m 0755 $< $(DESTDIR)$(PREFIX)/bin/hilpsctl
	install -D -m 0644 hilpsctl.8 $(DESTDIR)$(PREFIX)/share/man/man8/hilpsctl.8

.PHONY: install
.DELETE_ON_ERROR:
