# SPDX-License-Identifier: GPL-2.0-only
# An index of targets. tools/harness does the work; see docs/building.md.

VARIABLES := LINUX KERNEL_SRC SODIUM_SRC MBEDTLS_SRC TFA_SRC VA HILPS COMPILER CONFIG FRAGMENT \
	     IMAGES QEMU BOOT CPU SMP MEM MACHINE KEY APPEND QEMU_ARGS SHARE CMD TIMEOUT M TREE \
	     OUT ROWS FORCE IN SYSROOT SIGNER DLOPEN

# Hand each value over unexpanded, and under a name that Kbuild does not know.
$(foreach v,$(VARIABLES),$(eval export HARNESS_$v := $$(value $v)))
unexport $(VARIABLES)
MAKEOVERRIDES :=

HARNESS := exec tools/harness/launch

.PHONY: help build run modules test test-matrix test-levels lint edit refresh clean
.PHONY: apply unapply check-config dist bench protect sdk
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

help:		## list the targets and variables
	@echo 'Targets:'
	@awk -F ':.*## ' '/^[a-z-]+:/ { printf "  %-14s%s\n", $$1, $$2 }' Makefile
	@echo 'Variables (see docs/building.md):'
	@echo '$(VARIABLES)' | fold -sw 70 | sed 's/^/  /'

build:		## build the kernel and the root file system
	@$(HARNESS) build

run:		## boot to a root shell, or run CMD='...' and power off
	@$(HARNESS) run

modules:	## build the out-of-tree module in M=DIR
	@$(HARNESS) modules

protect:	## encrypt and sign the program IN=PROGRAM for the device, as OUT=FILE
	@$(HARNESS) protect

sdk:		## put the SDK and the library for sealed modules in OUT=DIR
	@$(HARNESS) sdk

apply:		## apply the series to the kernel tree in TREE=DIR
	@$(HARNESS) apply

unapply:	## take it out of TREE=DIR again
	@$(HARNESS) unapply

check-config:	## list what conflicts in CONFIG=FILE, and write a fragment that fixes it
	@$(HARNESS) check-config

dist:		## make a source tarball, and a self-contained series
	@$(HARNESS) dist

test:		## run the host tests, then the tests in QEMU
	@$(HARNESS) test

test-matrix:	## run the longer set of machines and configurations
	@$(HARNESS) test-matrix

test-levels:	## test the inner domains of EL3, secure EL1 and EL2, and Linux above them
	@$(HARNESS) test-levels

bench:		## count what the patches cost, against the unpatched kernel
	@$(HARNESS) bench

lint:		## check the patches, C, Python and shell
	@$(HARNESS) lint

edit:		## prepare the patched tree for quilt, and name it
	@$(HARNESS) edit

refresh:	## write that tree's changes back to patches/
	@$(HARNESS) refresh

clean:		## remove build/; downloads and ccache stay
	@$(HARNESS) clean
