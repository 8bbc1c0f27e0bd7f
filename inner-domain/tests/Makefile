# SPDX-License-Identifier: GPL-2.0-only
#
# The inner domain's core and services, unchanged, on a fake machine.
#
#   make O=DIR test       directed, racing and random tests; takes SEED=, CALLS=
#                         and ONLY= (prefixes of test names)
#   make O=DIR mutation   disable each check in turn, and see that a test fails; takes
#                         MUTANTS= (a regular expression for their names)
#   make O=DIR fuzz       run libFuzzer on the scanner, then on the calls, for SECONDS= each

O ?= ../../build/host-tests
PYTHON ?= python3
ifeq ($(origin CC),default)
CC := gcc
endif

ifndef SODIUM
SODIUM := $(shell ../../tools/harness/launch sodium)
endif
include ../crypto/sodium.mk

folders := core crypto dma pager protect scc watch watch/apps watch/examples host tests
# Tests run in the order in which they are linked, so the slow ones come last.
slow := $(patsubst %,../tests/test_%.c,limits protect_random scc_random race random)
sources := $(filter-out $(slow),$(sort $(wildcard $(folders:%=../%/*.c)))) $(slow)
objects = $(patsubst ../%.c,$(O)/$(1)/%.o,$(sources)) $(library)
library := $(patsubst $(SODIUM)/%.c,$(O)/libsodium/%.o,$(sodium-sources))

cflags := -std=gnu11 -g -Wall -Wextra -Wno-unused-parameter -Wmissing-prototypes \
	  -Wno-missing-field-initializers -fno-strict-aliasing -pthread -DCONFIG_HILPS_PROTECT \
	  -I../include -I../host $(sodium-includes)
asan-flags := -O2 -fsanitize=address,undefined -fno-sanitize-recover=all
tsan-flags := -O1 -fsanitize=thread
plain-flags := -O1

# Some kernels randomize addresses too widely for TSan to start.
tsan-tests := $(shell mkdir -p $(O) && echo 'int main(void) { return 0; }' | \
		$(CC) $(tsan-flags) -x c - -o $(O)/tsan-probe 2>/dev/null && \
		$(O)/tsan-probe 2>/dev/null && echo $(O)/tsan/host-tests)

test: $(O)/asan/host-tests $(tsan-tests)
	@TSAN_TESTS=$(tsan-tests) $< $(ONLY)

mutation: $(O)/plain/host-tests
	@$(PYTHON) mutate.py --compile '$(CC) $(cflags)' --work $(O)/mutant \
		--only '$(value MUTANTS)' $(call objects,plain)

$(O)/libsodium/%.o: $(SODIUM)/%.c
	@mkdir -p $(@D)
	@$(CC) -O2 $(sodium-includes) $(sodium-flags) -c $< -o $@

define flavour
$(O)/$(1)/host-tests: $(call objects,$(1))
	@$$(CC) $$(cflags) $$($(1)-flags) $$^ -o $$@

$(O)/$(1)/%.o: ../%.c Makefile
	@mkdir -p $$(@D)
	@$$(CC) $$(cflags) $$($(1)-flags) -MMD -MP -c $$< -o $$@

-include $(patsubst %.o,%.d,$(call objects,$(1)))
endef
$(foreach name,asan tsan plain,$(eval $(call flavour,$(name))))

include fuzz/fuzz.mk

.PHONY: test mutation
.DELETE_ON_ERROR:
