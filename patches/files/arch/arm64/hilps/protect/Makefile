# SPDX-License-Identifier: GPL-2.0-only

obj-y := binfmt.o decline.o fault.o key.o page.o run.o signal.o space.o thread.o uaccess.o

ccflags-remove-y := $(CC_FLAGS_FTRACE)
