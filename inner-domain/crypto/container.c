// SPDX-License-Identifier: GPL-2.0-only
/* Checks a container's header, and encrypts and decrypts pages. */
#include <sodium/crypto_aead_chacha20poly1305.h>
#include <sodium/crypto_kx.h>
#include <sodium/crypto_sign_ed25519.h>
#include <sodium/utils.h>
#include <string.h>

#include "container.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "headers and nonces are little-endian");
_Static_assert(sizeof(struct tag) == HILPS_PAGE_TAG_SIZE, "a tag is Poly1305's");

static bool is_instruction(const struct hilps_container *header, u32 offset)
{
	return !(offset % sizeof(u32)) && offset / HILPS_CONTAINER_PAGE < header->text_pages;
}

static enum hilps_verdict check_form(const struct hilps_container *header, u32 kind)
{
	if (memcmp(header->magic, HILPS_CONTAINER_MAGIC, sizeof(header->magic)) || !header->version)
		return HILPS_CONTAINER_MALFORMED;
	if (header->version > HILPS_CONTAINER_VERSION)
		return HILPS_CONTAINER_TOO_NEW;
	if (header->kind != kind || header->zero ||
	    header->pages > HILPS_MAX_IMAGE_PAGES || header->text_pages > header->pages ||
	    !is_instruction(header, header->entry) || !is_instruction(header, header->sigreturn))
		return HILPS_CONTAINER_MALFORMED;
	return HILPS_CONTAINER_GOOD;
}

static void make_key_pair(u8 *public, u8 *secret)
{
	struct key seed = key_derive(HILPS_CONTAINER_PURPOSE);

	crypto_kx_seed_keypair(public, secret, seed.bytes);
	sodium_memzero(&seed, sizeof(seed));
}

struct key container_public_key(void)
{
	struct key public, secret;

	make_key_pair(public.bytes, secret.bytes);
	sodium_memzero(&secret, sizeof(secret));
	return public;
}

/* Not inlined, so that its keys are off the stack during the signature's deep calls. */
static __attribute__((__noinline__))
enum hilps_verdict agree_on_key(const struct hilps_container *header, struct key *key)
{
	u8 public[crypto_kx_PUBLICKEYBYTES], secret[crypto_kx_SECRETKEYBYTES];
	enum hilps_verdict verdict = HILPS_CONTAINER_GOOD;
	struct key unused;

	make_key_pair(public, secret);
	if (memcmp(public, header->device, sizeof(public)))
		verdict = HILPS_CONTAINER_OTHER_DEVICE;
	else if (crypto_kx_server_session_keys(key->bytes, unused.bytes, public, secret,
					       header->ephemeral))
		verdict = HILPS_CONTAINER_FORGED;

	sodium_memzero(secret, sizeof(secret));
	sodium_memzero(&unused, sizeof(unused));
	return verdict;
}

static bool is_signed(const struct hilps_container *header)
{
	return !crypto_sign_ed25519_verify_detached(header->signature, (const u8 *)header,
						    offsetof(struct hilps_container, signature),
						    header->signer);
}

bool data_is_tagged(const void *data, size_t size, const struct key *key, u64 nonce, const u8 *tag)
{
	u8 empty[1] = {};

	return !crypto_aead_chacha20poly1305_decrypt_detached(empty, NULL, empty, 0, tag, data,
							      size, (const u8 *)&nonce, key->bytes);
}

/* The tag names the signer, so nobody can put their own signature on another's image. */
static bool is_tagged(const struct hilps_container *header, const struct key *key)
{
	return data_is_tagged(header, offsetof(struct hilps_container, tag), key,
			      HILPS_HEADER_NONCE, header->tag);
}

enum hilps_verdict container_open(const struct hilps_container *header, u32 kind, struct key *key)
{
	enum hilps_verdict verdict = check_form(header, kind);

	if (verdict == HILPS_CONTAINER_GOOD)
		verdict = agree_on_key(header, key);
	if (verdict == HILPS_CONTAINER_GOOD && !(is_signed(header) && is_tagged(header, key)))
		verdict = HILPS_CONTAINER_FORGED;
	if (verdict != HILPS_CONTAINER_GOOD)
		sodium_memzero(key, sizeof(*key));
	return verdict;
}

struct tag page_encrypt(void *page, const struct key *key, u64 nonce)
{
	struct tag tag;

	crypto_aead_chacha20poly1305_encrypt_detached(page, tag.bytes, NULL, page,
						      HILPS_CONTAINER_PAGE, NULL, 0, NULL,
						      (const u8 *)&nonce, key->bytes);
	return tag;
}

/* libsodium checks the tag first, and zeroes the page if that is wrong. */
bool page_decrypt(void *page, const struct key *key, u64 nonce, const struct tag *tag)
{
	return !crypto_aead_chacha20poly1305_decrypt_detached(page, NULL, page,
							      HILPS_CONTAINER_PAGE, tag->bytes,
							      NULL, 0, (const u8 *)&nonce,
							      key->bytes);
}
