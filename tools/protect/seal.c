// SPDX-License-Identifier: GPL-2.0-only
/* Encrypts and signs an image, as <hilps/container.h> describes. */
#include <sodium/crypto_aead_chacha20poly1305.h>
#include <sodium/crypto_kx.h>
#include <sodium/crypto_sign_ed25519.h>
#include <stdio.h>
#include <string.h>

#include "protect.h"

#define CRC_POLYNOMIAL	0xedb88320

/* zlib's CRC-32, of all that follows the header */
u32 container_crc(const struct buffer *file)
{
	u32 table[256], crc = ~0U;

	for (u32 byte = 0; byte < ARRAY_SIZE(table); byte++) {
		table[byte] = byte;
		for (int bit = 0; bit < 8; bit++)
			table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? CRC_POLYNOMIAL : 0);
	}
	for (size_t at = sizeof(struct hilps_container); at < file->size; at++)
		crc = crc >> 8 ^ table[(u8)crc ^ file->bytes[at]];
	return ~crc;
}

/* The key is new for each container, so that page numbers can be the nonces. */
static struct key agree_on_key(struct hilps_container *header, const char *device_path)
{
	struct key device = read_public_key(device_path), seed, key, unused;
	u8 secret[crypto_kx_SECRETKEYBYTES];

	memcpy(header->device, &device, sizeof(header->device));
	fill_randomly(&seed);
	crypto_kx_seed_keypair(header->ephemeral, secret, seed.bytes);
	if (crypto_kx_client_session_keys(unused.bytes, key.bytes, header->ephemeral, secret,
					  header->device))
		die("%s is a damaged key file", device_path);
	return key;
}

/* Leaves room for the header. */
static struct buffer encrypt_image(const struct buffer *image, const struct key *key)
{
	struct buffer file = {};

	append(&file, NULL, PAGE);
	append(&file, image->bytes, image->size);
	for (u64 index = 0; index < image->size / PAGE; index++) {
		struct tag tag = page_encrypt(file.bytes + (1 + index) * PAGE, key, index);

		append(&file, &tag, sizeof(tag));
	}
	return file;
}

static void tag_data(u8 *tag, const void *data, size_t size, const struct key *key, u64 nonce)
{
	u8 empty[1] = {};

	crypto_aead_chacha20poly1305_encrypt_detached(empty, tag, NULL, empty, 0, data, size, NULL,
						      (const u8 *)&nonce, key->bytes);
}

/* Completes @header, and puts it at the start of @file. */
static void sign(struct hilps_container *header, struct buffer *file, const struct key *key,
		 const struct key *seed)
{
	u8 secret[crypto_sign_ed25519_SECRETKEYBYTES];

	memcpy(header->magic, HILPS_CONTAINER_MAGIC, sizeof(header->magic));
	header->version = HILPS_CONTAINER_VERSION;
	header->crc = container_crc(file);
	crypto_sign_ed25519_seed_keypair(header->signer, secret, seed->bytes);
	tag_data(header->tag, header, offsetof(struct hilps_container, tag), key,
		 HILPS_HEADER_NONCE);
	crypto_sign_ed25519_detached(header->signature, NULL, (u8 *)header,
				     offsetof(struct hilps_container, signature), secret);
	memcpy(file->bytes, header, sizeof(*header));
}

void command_module(const struct options *options)
{
	struct hilps_scc_header header = { .container.kind = HILPS_CONTAINER_MODULE };
	struct key key = agree_on_key(&header.container, options->device);
	struct key seed = read_signer_seed(options->signer);
	struct buffer image = module_build(options, &header);
	struct buffer file = encrypt_image(&image, &key);

	tag_data(header.tag, &header.manifest, sizeof(header.manifest), &key, HILPS_MANIFEST_NONCE);
	memcpy(file.bytes, &header, sizeof(header));
	sign(&header.container, &file, &key, &seed);
	replace_file(options->words[1], &file, 0644);
}

void command_adapt(const struct options *options)
{
	struct hilps_container header = { .kind = HILPS_CONTAINER_PROGRAM };
	struct key key = agree_on_key(&header, options->device);
	struct key seed = read_signer_seed(options->signer);
	struct bundle bundle = bundle_gather(options);
	struct buffer image = image_build(&bundle, &header);
	struct buffer file = encrypt_image(&image, &key);

	sign(&header, &file, &key, &seed);
	replace_file(options->words[1], &file, 0755);

	for (struct member *member = bundle.members; member; member = member->next)
		if (options->verbose)
			puts(member->path);
}
