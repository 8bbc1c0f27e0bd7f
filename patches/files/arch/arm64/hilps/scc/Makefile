# SPDX-License-Identifier: GPL-2.0-only

obj-y := device.o invoke.o pager.o params.o register.o

ccflags-remove-y := $(CC_FLAGS_FTRACE)
