/* SPDX-License-Identifier: GPL-2.0-only */
/* Keys and tags. libsodium does all of the cryptography. */
#ifndef CRYPTO_KEYS_H
#define CRYPTO_KEYS_H

#include <hilps/key.h>

struct key {
	u8 bytes[HILPS_KEY_SIZE];
};

struct tag {
	u8 bytes[16];
};

extern enum hilps_key_state key_state;

/* The same at each boot if the device key was taken, and else for this boot only. */
struct key key_derive(const char *purpose);
/* The same, but with a key of its own for each @owner. */
struct key key_derive_for(const char *purpose, const void *owner, size_t size);
/* Random, and the same throughout one boot. */
void seed_derive(void *out, size_t size, const char *purpose);

/* Up to 64 bytes, new each time. */
void random_bytes(void *out, size_t size);

struct tag tag_make(const struct key *key, const void *data, size_t size);
struct tag digest_extend(const struct tag *digest, const void *data, size_t size);
bool tag_is_right(const void *tag, const struct key *key, const void *data, size_t size);

#endif /* CRYPTO_KEYS_H */
