# SPDX-License-Identifier: GPL-2.0-only

obj-y := device.o guard.o history.o key.o message.o rings.o syscall.o
obj-$(CONFIG_IO_URING) += uring.o
obj-$(CONFIG_NET) += connect.o

ccflags-remove-y := $(CC_FLAGS_FTRACE)

quiet_cmd_compat_calls = GEN     $@
      cmd_compat_calls = $(CONFIG_SHELL) $(real-prereqs) >$@

# An older kernel does not generate it.
unistd := $(or $(wildcard arch/arm64/include/generated/asm/unistd_32.h), \
	       $(srctree)/arch/arm64/include/asm/unistd32.h)

$(obj)/compat_calls.h: $(srctree)/arch/arm64/hilps/watch/compat_calls.sh $(unistd) FORCE
	$(call if_changed,compat_calls)

$(obj)/syscall.o: $(obj)/compat_calls.h
targets += compat_calls.h
