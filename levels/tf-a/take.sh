#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# usage: take.sh TREE FOLDER
# Copy what a build needs of Trusted Firmware-A.
set -eu

if [ ! -f "$1/plat/qemu/qemu/platform.mk" ]; then
	echo "$1 is not Trusted Firmware-A" >&2
	exit 1
fi
tar -C "$1" --exclude=./.git --exclude=./build --exclude=./docs --exclude=./patches \
	--exclude=./.pc -cf - . | tar -C "$2" -xf -
