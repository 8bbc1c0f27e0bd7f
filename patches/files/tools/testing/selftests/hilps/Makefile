# SPDX-License-Identifier: GPL-2.0-only

CFLAGS += -O2 -Wall -D_GNU_SOURCE= $(KHDR_INCLUDES) -I$(INNER)/include
INNER := ../../../../arch/arm64/hilps/inner-domain

TEST_GEN_PROGS := isolation churn watch protect scc
# It needs devices of QEMU's, so it is installed but not run.
TEST_GEN_PROGS_EXTENDED := dma
TEST_GEN_FILES := subject scc_subject
# Linux 5.10 does not install it unasked.
TEST_FILES := settings
LOCAL_HDRS += churn.h common.h dma.h dma_probe.h isolation.h protect.h pry.h scc.h \
	      scc_subject.h spy.h subject.h watch.h

# Set KDIR to the kernel's build folder to have the modules built too.
ifdef KDIR
TEST_GEN_MODS_DIR := module
endif

include ../lib.mk

$(TEST_GEN_PROGS) $(TEST_GEN_PROGS_EXTENDED): common.c evidence.c
$(OUTPUT)/dma: dma_registers.c dma_transfers.c protect_puppet.c pry.c
$(OUTPUT)/isolation: device.c devmem.c module.c pac.c sysfs.c
$(OUTPUT)/churn: churn_bpf.c churn_memory.c churn_tracer.c
$(OUTPUT)/watch: watch_compat.c watch_ctl.c watch_guards.c watch_log.c watch_rules.c watch_uring.c
$(OUTPUT)/protect: protect_paging.c protect_puppet.c protect_scenes.c protect_secrets.c \
		   protect_start.c protect_tracer.c pry.c
$(OUTPUT)/scc: pry.c scc_calls.c scc_harm.c scc_pager.c scc_refusals.c scc_secrets.c scc_use.c
$(OUTPUT)/subject: subject_io.c subject_memory.c subject_puppet.c subject_signals.c subject_tasks.c
$(OUTPUT)/churn $(OUTPUT)/scc $(OUTPUT)/subject $(OUTPUT)/watch: LDLIBS += -pthread

# A sealed module has no C library.
$(OUTPUT)/scc_subject: scc_subject.c $(LOCAL_HDRS)
	$(CC) -O2 -Wall $(KHDR_INCLUDES) -I$(INNER)/include -ffreestanding -fno-pie \
		-fno-stack-protector -static -no-pie -nostdlib -T $(INNER)/scc/module.lds \
		-Wl,--build-id=none,-z,max-page-size=4096 $< -o $@
