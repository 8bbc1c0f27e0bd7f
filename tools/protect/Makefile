# SPDX-License-Identifier: GPL-2.0-only
#
#   make O=DIR CC=... CROSS_COMPILE=... SODIUM=DIR [DESTDIR=DIR PREFIX=/usr install]
#
# CC builds the adapter, and CROSS_COMPILE names the arm64 tools for its stub.
# SODIUM holds what the inner domain's crypto/take-sodium.sh has put there.

O ?= ../../build/hilps-protect
PREFIX ?= /usr
INNER ?= ../../inner-domain
CROSS_COMPILE ?= aarch64-linux-gnu-
warnings := -Wall -Wextra -Wno-unused-parameter -Wmissing-prototypes
CFLAGS ?= -O2 $(warnings)

include $(INNER)/crypto/sodium.mk
$(if $(sodium-hash-sources),,$(error SODIUM= must name libsodium's files))

flags := -std=gnu11 -D_GNU_SOURCE -I$(INNER)/include -iquote $(INNER) $(sodium-includes) \
	 $(CPPFLAGS) $(CFLAGS)
library := $(patsubst $(SODIUM)/%.c,$(O)/%.o,$(sodium-sources))
headers := $(wildcard *.h stub/*.h $(INNER)/include/hilps/*.h $(INNER)/crypto/*.h)

# The stub runs in the middle of the interpreter's code, and saves no FP register.
stub-flags := -std=gnu11 -O2 $(warnings) -ffreestanding -fpie -fno-strict-aliasing \
	      -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables \
	      -mlittle-endian -mgeneral-regs-only -mbranch-protection=none \
	      -I$(INNER)/include -I$(INNER)/crypto/libc
stub-objects := $(patsubst stub/%,$(O)/stub/%.o,$(sort $(wildcard stub/*.[cS]))) $(O)/stub/string.o

$(O)/hilps-protect: $(wildcard *.c) $(INNER)/crypto/container.c $(INNER)/crypto/support.c \
		    $(library) $(headers) $(O)/stub.bin
	$(CC) $(flags) -DSTUB_FILE='"$(O)/stub.bin"' $(LDFLAGS) $(filter %.c %.o,$^) -o $@

$(library): $(O)/%.o: $(SODIUM)/%.c
	@mkdir -p $(@D)
	$(CC) $(flags) $(sodium-flags) -c $< -o $@

$(O)/stub.bin: $(O)/stub.elf
	$(CROSS_COMPILE)objcopy -O binary -j .text $< $@

$(O)/stub.elf: stub/stub.lds $(stub-objects)
	$(CROSS_COMPILE)ld -EL -pie --no-dynamic-linker --no-undefined -z noexecstack \
		-z max-page-size=4096 --fix-cortex-a53-843419 -T $^ -o $@

$(O)/stub/%.o: stub/% $(headers)
	@mkdir -p $(@D)
	$(CROSS_COMPILE)gcc $(stub-flags) $(if $(filter %.S,$<),-D__ASSEMBLY__) -c $< -o $@

$(O)/stub/string.o: $(INNER)/crypto/libc/string.c
	@mkdir -p $(@D)
	$(CROSS_COMPILE)gcc $(stub-flags) -c $< -o $@

install: $(O)/hilps-protect
	install -D -m 0755 $< $(DESTDIR)$(PREFIX)/bin/hilps-protect

.PHONY: install
.DELETE_ON_ERROR:
