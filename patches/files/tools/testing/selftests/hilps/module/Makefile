# SPDX-License-Identifier: GPL-2.0-only
# For lib.mk. Kbuild has the rules.

modules clean:
	$(MAKE) -C $(KDIR) M=$(CURDIR) $@

.PHONY: modules clean
