#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Copy what scc-otp's module compiles out of the source tree of Mbed TLS 3.6.
# usage: take-mbedtls.sh TREE DESTINATION
set -eu

if ! grep -qs 'MBEDTLS_VERSION_STRING  *"3\.6\.' "$1/include/mbedtls/build_info.h"; then
	echo "$1 is not the source tree of Mbed TLS 3.6" >&2
	exit 1
fi

mkdir -p "$2/library"
cp -R "$1/LICENSE" "$1/include" "$2"
cp "$1"/library/*.h "$2/library"
for name in md sha1 sha256 sha512 memory_buffer_alloc platform platform_util; do
	cp "$1/library/$name.c" "$2/library"
done
