# SPDX-License-Identifier: GPL-2.0-only
#
# The libFuzzer targets. Each keeps its corpus, and any input that fails, in $(O)/fuzz.

SECONDS ?= 600
CLANG ?= $(firstword $(shell command -v clang-14) clang)
CROSS_COMPILE ?= aarch64-linux-gnu-

F := $(O)/fuzz
scanner := ../../patches/files/arch/arm64/hilps/scan
adapter := ../../tools/protect
headers := $(wildcard ../include/hilps/*.h $(scanner)/*.h $(scanner)/../insn_name.h *.h fuzz/*.h)
fuzz-cc := $(CLANG) $(cflags) $(asan-flags)

fuzz: fuzz-scanner
	@$(MAKE) fuzz-calls
	@$(MAKE) fuzz-container
	@$(MAKE) fuzz-adapter

fuzz-scanner: $(F)/scanner-corpus/module $(F)/scanner-corpus/vmlinux
fuzz-adapter: $(F)/adapter-corpus/program

fuzz-scanner fuzz-calls fuzz-container fuzz-adapter: fuzz-%: $(F)/%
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

# libsodium runs under ASan too, but does not guide the fuzzer.
$(F)/libsodium/%.o: $(SODIUM)/%.c
	@mkdir -p $(@D)
	@$(CLANG) -O2 -fsanitize=address $(sodium-includes) $(sodium-flags) -c $< -o $@

$(F)/container: fuzz/container.c fuzz/fail.c ../crypto/container.c ../crypto/support.c \
		$(patsubst $(SODIUM)/%.c,$(F)/libsodium/%.o,$(sodium-sources)) $(headers)
	@$(fuzz-cc) -fsanitize=fuzzer -DSAMPLES='"$(abspath ../../ci/tests/samples)"' \
		$(filter-out %.h,$^) -o $@

$(F)/adapter: fuzz/adapter.c fuzz/fail.c $(adapter)/elf_file.c $(adapter)/elf_file.h $(headers)
	@mkdir -p $(@D)
	@$(fuzz-cc) -fsanitize=fuzzer -I$(adapter) $(filter %.c,$^) -o $@

# Small enough for -max_len, yet with an interpreter, a library and a run path
$(F)/adapter-corpus/program:
	@mkdir -p $(@D)
	@echo '.global _start; _start: ret' | $(CROSS_COMPILE)as -o $(F)/start.o
	@$(CROSS_COMPILE)ld -s -z norelro -shared -soname library $(F)/start.o -o $(@D)/library
	@$(CROSS_COMPILE)ld -s -z norelro -pie -rpath /lib $(F)/start.o $(@D)/library -o $@

calls-sources := $(filter-out $(patsubst %,../tests/%.c,test_% main fixture process module player devices), \
			      $(sources))
calls-objects := $(patsubst ../%.c,$(F)/objects/%.o,$(calls-sources))

$(F)/calls: fuzz/calls.c fuzz/fail.c $(calls-objects) $(library)
	@$(fuzz-cc) -fsanitize=fuzzer $^ -o $@

# Only the inner domain and the generator guide the fuzzer. RAM rolls itself back.
$(F)/objects/%.o: ../%.c Makefile fuzz/fuzz.mk
	@mkdir -p $(@D)
	@$(fuzz-cc) $(if $(filter core/% watch/% tests/generate,$*),-fsanitize=fuzzer-no-link) \
		$(if $(filter host/ram,$*),,-include fuzz/state.h) -MMD -MP -c $< -o $@

-include $(calls-objects:.o=.d)

.PHONY: fuzz fuzz-scanner fuzz-calls fuzz-container fuzz-adapter
