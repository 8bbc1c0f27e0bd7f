/* SPDX-License-Identifier: GPL-2.0-only */
/* Containers, and the cipher for their pages and for pages that the kernel gets to see. */
#ifndef CRYPTO_CONTAINER_H
#define CRYPTO_CONTAINER_H

#include <hilps/container.h>

#include "keys.h"

/* What containers for this device are made with. */
struct key container_public_key(void);

/* @header must be out of the kernel's reach. If it is good, @key is that of its image. */
enum hilps_verdict container_open(const struct hilps_container *header, u32 kind, struct key *key);
/* Whether @tag is that of an empty message, with @data as its associated data. */
bool data_is_tagged(const void *data, size_t size, const struct key *key, u64 nonce, const u8 *tag);

/* In place. A page that fails is left with nothing of its plain text. */
struct tag page_encrypt(void *page, const struct key *key, u64 nonce);
bool page_decrypt(void *page, const struct key *key, u64 nonce, const struct tag *tag);

#endif /* CRYPTO_CONTAINER_H */
