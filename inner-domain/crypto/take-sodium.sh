#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Copy the files that Hilps compiles out of libsodium's source tree, 1.0.18 or later.
# BLAKE2b goes to the top, and what only containers need goes into folders.
# usage: take-sodium.sh TREE DESTINATION
set -eu

from=$1/src/libsodium
to=$2
blake2b=$from/crypto_generichash/blake2b/ref

if [ ! -e "$blake2b/blake2b-ref.c" ]; then
	echo "$1 is not libsodium's source tree" >&2
	exit 1
fi

# usage: take SOURCE-FOLDER DESTINATION-FOLDER FILE...
take() {
	source=$from/$1
	destination=$to/$2
	shift 2
	for file; do
		mkdir -p "$(dirname "$destination/$file")"
		cp "$source/$file" "$destination/$file"
	done
}

take include/sodium sodium core.h export.h runtime.h utils.h crypto_generichash_blake2b.h \
	crypto_verify_16.h crypto_verify_32.h crypto_verify_64.h private/common.h \
	private/implementations.h
# Only later versions have this.
if [ -e "$from/include/sodium/private/quirks.h" ]; then
	take include/sodium sodium private/quirks.h
fi
cp "$1/LICENSE" "$blake2b/blake2.h" "$blake2b/blake2b-ref.c" "$blake2b/blake2b-compress-ref.c" \
	"$blake2b/generichash_blake2b.c" "$(find "$from/crypto_verify" -name verify.c)" "$to"

take include/sodium sodium crypto_aead_chacha20poly1305.h crypto_generichash.h \
	crypto_hash_sha512.h crypto_kx.h crypto_onetimeauth_poly1305.h crypto_scalarmult.h \
	crypto_scalarmult_curve25519.h crypto_sign_ed25519.h crypto_stream_chacha20.h \
	randombytes.h private/chacha20_ietf_ext.h private/ed25519_ref10.h \
	private/ed25519_ref10_fe_51.h
take crypto_kx kx crypto_kx.c
take crypto_generichash kx crypto_generichash.c
take crypto_scalarmult kx crypto_scalarmult.c
take crypto_scalarmult/curve25519 x25519 scalarmult_curve25519.c scalarmult_curve25519.h \
	ref10/x25519_ref10.c ref10/x25519_ref10.h
take crypto_core/ed25519/ref10 ed25519 ed25519_ref10.c fe_51/base.h fe_51/base2.h \
	fe_51/constants.h fe_51/fe.h
take crypto_sign/ed25519/ref10 ed25519 keypair.c open.c sign.c sign_ed25519_ref10.h
take crypto_hash/sha512/cp ed25519 hash_sha512_cp.c
take crypto_stream/chacha20 chacha20 stream_chacha20.c stream_chacha20.h ref/chacha20_ref.c \
	ref/chacha20_ref.h
take crypto_onetimeauth/poly1305 poly1305 onetimeauth_poly1305.c onetimeauth_poly1305.h \
	donna/poly1305_donna.c donna/poly1305_donna.h donna/poly1305_donna64.h
cp "$(find "$from/crypto_aead/chacha20poly1305" -name aead_chacha20poly1305.c)" "$to/chacha20"
