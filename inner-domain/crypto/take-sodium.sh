#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Copy the files that Hilps compiles out of libsodium's source tree, 1.0.18 or later.
# usage: take-sodium.sh TREE DESTINATION
set -eu

from=$1/src/libsodium
to=$2
blake2b=$from/crypto_generichash/blake2b/ref

if [ ! -e "$blake2b/blake2b-ref.c" ]; then
	echo "$1 is not libsodium's source tree" >&2
	exit 1
fi

mkdir -p "$to/sodium/private"
cp "$1/LICENSE" "$blake2b/blake2.h" "$blake2b/blake2b-ref.c" "$blake2b/blake2b-compress-ref.c" \
	"$blake2b/generichash_blake2b.c" "$(find "$from/crypto_verify" -name verify.c)" "$to"
for name in core export runtime utils crypto_generichash_blake2b crypto_verify_16 \
	crypto_verify_32 crypto_verify_64 private/common private/implementations private/quirks; do
	# Only later versions have the last.
	if [ "$name" != private/quirks ] || [ -e "$from/include/sodium/$name.h" ]; then
		cp "$from/include/sodium/$name.h" "$to/sodium/$name.h"
	fi
done
