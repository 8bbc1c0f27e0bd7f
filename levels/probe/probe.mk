# SPDX-License-Identifier: GPL-2.0-only
# What both ports need to take the probe in. The linker puts it in place, so neither has a hook.

probe := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
probe-sources := $(probe)/probe.c $(probe)/probe_jump.S
probe-wraps := --wrap=hilps_load --wrap=hilps_landing_pad
