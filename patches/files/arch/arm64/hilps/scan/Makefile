# SPDX-License-Identifier: GPL-2.0-only

hostprogs-always-y := hilps-scan
hilps-scan-objs := cfi.o elf_file.o main.o verdict.o

HOST_EXTRACFLAGS := -std=gnu11
