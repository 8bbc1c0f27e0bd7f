# SPDX-License-Identifier: GPL-2.0-only
#
# The libFuzzer targets. Each keeps its corpus, and any input that fails, in $(O)/fuzz.

SECONDS ?= 600
CLANG ?= $(firstword $(shell command -v clang-14) clang)
CROSS_COMPILE ?= aarch64-linux-gnu-

F := $(O)/fuzz
scanner := ../../patches/files/arch/arm64/hilps/scan
headers := $(wildcard ../include/hilps/*.h $(scanner)/*.h $(scanner)/../insn_name.h *.h fuzz/*.h)
fuzz-cc := $(CLANG) $(cflags) -Wno-missing-field-initializers $(asan-flags)

fuzz: fuzz-scanner
	@$(MAKE) fuzz-calls

fuzz-scanner: $(F)/scanner-corpus/module $(F)/scanner-corpus/vmlinux

fuzz-scanner fuzz-calls: fuzz-%: $(F)/%
	@mkdir -p $<-corpus
	@$< -max_total_time=$(SECONDS) -max_len=4096 -len_control=0 -timeout=60 \
		-print_final_stats=1 -artifact_prefix=$<- $<-corpus

$(F)/scanner: fuzz/scanner.c fuzz/fail.c words.c $(scanner)/elf_file.c $(scanner)/verdict.c $(headers)
	@mkdir -p $(@D)
	@$(fuzz-cc) -fsanitize=fuzzer -I../.. -I$(scanner) $(filter %.c,$^) -o $@

$(F)/scanner-corpus/module: fuzz/seed.S
	@mkdir -p $(@D)
	@$(CROSS_COMPILE)as $< -o $@

$(F)/scanner-corpus/vmlinux: $(F)/scanner-corpus/module
	@$(CROSS_COMPILE)ld -n -e 0 $< -o $@

calls-sources := $(filter-out ../tests/test_%.c ../tests/main.c ../tests/fixture.c,$(sources))
calls-objects := $(patsubst ../%.c,$(F)/objects/%.o,$(calls-sources))

$(F)/calls: fuzz/calls.c fuzz/fail.c $(calls-objects) $(library)
	@$(fuzz-cc) -fsanitize=fuzzer $^ -o $@

# Only the inner domain and the generator guide the fuzzer. RAM rolls itself back.
$(F)/objects/%.o: ../%.c Makefile fuzz/fuzz.mk
	@mkdir -p $(@D)
	@$(fuzz-cc) $(if $(filter core/% watch/% tests/generate,$*),-fsanitize=fuzzer-no-link) \
		$(if $(filter host/ram,$*),,-include fuzz/state.h) -MMD -MP -c $< -o $@

-include $(calls-objects:.o=.d)

.PHONY: fuzz fuzz-scanner fuzz-calls
