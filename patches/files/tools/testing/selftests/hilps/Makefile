# SPDX-License-Identifier: GPL-2.0-only

CFLAGS += -O2 -Wall -D_GNU_SOURCE= $(KHDR_INCLUDES)

TEST_GEN_PROGS := isolation
LOCAL_HDRS += isolation.h

# Set KDIR to the kernel's build folder to have the modules built too.
ifdef KDIR
TEST_GEN_MODS_DIR := module
endif

include ../lib.mk

$(OUTPUT)/isolation: devmem.c evidence.c module.c pac.c sysfs.c
