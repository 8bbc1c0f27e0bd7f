# SPDX-License-Identifier: GPL-2.0-only
#
# libscc for applications, and the SDK for their modules. Both are for arm64.
#
#   make O=DIR CC=... SODIUM=DIR [DESTDIR=DIR PREFIX=/usr install]
#
# SODIUM holds what the inner domain's crypto/take-sodium.sh has put there.

O ?= ../../build/scc
PREFIX ?= /usr
INNER ?= ../../inner-domain
warnings := -Wall -Wextra -Wno-unused-parameter -Wmissing-prototypes
CFLAGS ?= -O2 $(warnings)

include $(INNER)/crypto/sodium.mk
$(if $(sodium-hash-sources),,$(error SODIUM= must name libsodium's files))

to := $(DESTDIR)$(PREFIX)
headers := $(wildcard include/*.h $(INNER)/include/hilps/*.h)
includes := -Iinclude -I$(INNER)/include
library := $(patsubst %.c,$(O)/%.o,$(wildcard library/*.c))

# The runtime has no C library, and so none of the application's flags. See scc.mk.
runtime-flags := -std=gnu11 -O2 $(warnings) -ffreestanding -fno-pie -fno-stack-protector \
		 -U_FORTIFY_SOURCE -mbranch-protection=none -fno-asynchronous-unwind-tables \
		 -ffunction-sections -fdata-sections -fno-strict-aliasing \
		 $(includes) -I$(INNER)/crypto/libc $(sodium-includes)
ciphers := $(filter $(SODIUM)/verify.c $(SODIUM)/chacha20/% $(SODIUM)/poly1305/%,$(sodium-sources))
runtime := $(patsubst %.c,$(O)/%.o,$(wildcard runtime/*.c)) \
	   $(O)/inner/support.o $(O)/inner/libc/string.o \
	   $(patsubst $(SODIUM)/%.c,$(O)/libsodium/%.o,$(ciphers))

all: $(O)/libscc.a $(O)/libscc.so.1 $(O)/runtime.a

$(O)/libscc.a: $(library)
$(O)/runtime.a: $(runtime)
$(O)/libscc.a $(O)/runtime.a:
	rm -f $@
	$(AR) rcs $@ $^

$(O)/libscc.so.1: $(library)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) $^ -pthread -o $@

$(O)/library/%.o: library/%.c $(headers)
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -D_GNU_SOURCE -fPIC $(includes) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(O)/runtime/%.o: runtime/%.c $(headers)
	@mkdir -p $(@D)
	$(CC) $(runtime-flags) -c $< -o $@

$(O)/inner/%.o: $(INNER)/crypto/%.c
	@mkdir -p $(@D)
	$(CC) $(runtime-flags) -c $< -o $@

$(O)/libsodium/%.o: $(SODIUM)/%.c
	@mkdir -p $(@D)
	$(CC) $(runtime-flags) $(sodium-flags) -c $< -o $@

# All that a device needs.
install-shared: $(O)/libscc.so.1
	install -D -m 0755 -t $(to)/lib $<

install: install-shared all
	ln -sf libscc.so.1 $(to)/lib/libscc.so
	install -D -m 0644 -t $(to)/lib $(O)/libscc.a
	install -D -m 0644 -t $(to)/include include/*.h
	install -D -m 0644 -t $(to)/lib/scc $(O)/runtime.a scc.mk $(INNER)/scc/module.lds
	mkdir -p $(to)/lib/pkgconfig
	sed 's|@PREFIX@|$(PREFIX)|' library/scc.pc.in >$(to)/lib/pkgconfig/scc.pc

.PHONY: all install install-shared
.DELETE_ON_ERROR:
