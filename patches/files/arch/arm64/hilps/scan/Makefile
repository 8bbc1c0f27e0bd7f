# SPDX-License-Identifier: GPL-2.0-only

hostprogs-always-y := hilps-scan
hilps-scan-objs := elf_file.o main.o verdict.o
