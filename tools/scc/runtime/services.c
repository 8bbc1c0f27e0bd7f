// SPDX-License-Identifier: GPL-2.0-only
/* Randomness and the sealing key come from the inner domain. libsodium does the rest, here. */
#include <hilps/svc.h>
#include <scc_module.h>
#include <sodium/crypto_aead_chacha20poly1305.h>
#include <sodium/utils.h>
#include <string.h>

#define NONCE_SIZE	crypto_aead_chacha20poly1305_IETF_NPUBBYTES

_Static_assert(NONCE_SIZE + crypto_aead_chacha20poly1305_IETF_ABYTES == SCC_ENCRYPT_OVERHEAD &&
	       crypto_aead_chacha20poly1305_IETF_KEYBYTES == SCC_KEY_SIZE,
	       "the public header is out of step");

/* It starts sealed data. The last byte is the version. */
static const u8 seal_magic[SCC_SEAL_OVERHEAD - SCC_ENCRYPT_OVERHEAD] = {
	'S', 'C', 'C', 'S', 'E', 'A', 'L', 1
};

void scc_random(void *out, size_t size)
{
	u64 words[4] = {};

	for (size_t part; size; out += part, size -= part) {
		part = size < sizeof(words) ? size : sizeof(words);
		hilps_svc(HILPS_SVC_RANDOM, words);
		memcpy(out, words, part);
	}
	scc_wipe(words, sizeof(words));
}

void scc_wipe(void *secret, size_t size)
{
	sodium_memzero(secret, size);
}

/* The cipher and the tag each pass over a buffer, and must see the same bytes. */
static bool are_private(const void *out, const void *in, const void *context)
{
	return (u64)out < HILPS_SCC_WINDOW && (u64)in < HILPS_SCC_WINDOW &&
	       (u64)context < HILPS_SCC_WINDOW;
}

bool scc_encrypt(void *out, const void *in, size_t size, const void *context, size_t context_size,
		 const unsigned char *key)
{
	if (!are_private(out, in, context))
		return false;
	scc_random(out, NONCE_SIZE);
	return !crypto_aead_chacha20poly1305_ietf_encrypt(out + NONCE_SIZE, NULL, in, size, context,
							  context_size, NULL, out, key);
}

bool scc_decrypt(void *out, const void *in, size_t size, const void *context, size_t context_size,
		 const unsigned char *key)
{
	return are_private(out, in, context) && size >= SCC_ENCRYPT_OVERHEAD &&
	       !crypto_aead_chacha20poly1305_ietf_decrypt(out, NULL, NULL, in + NONCE_SIZE,
							  size - NONCE_SIZE, context, context_size,
							  in, key);
}

static bool with_sealing_key(typeof(scc_encrypt) *cipher, void *out, const void *in, size_t size)
{
	u64 key[SCC_KEY_SIZE / sizeof(u64)] = {};
	bool done;

	hilps_svc(HILPS_SVC_KEY, key);
	done = cipher(out, in, size, seal_magic, sizeof(seal_magic), (u8 *)key);
	scc_wipe(key, sizeof(key));
	return done;
}

bool scc_seal(void *out, const void *in, size_t size)
{
	memcpy(out, seal_magic, sizeof(seal_magic));
	return with_sealing_key(scc_encrypt, out + sizeof(seal_magic), in, size);
}

bool scc_unseal(void *out, const void *in, size_t size)
{
	return size >= SCC_SEAL_OVERHEAD && !memcmp(in, seal_magic, sizeof(seal_magic)) &&
	       with_sealing_key(scc_decrypt, out, in + sizeof(seal_magic),
				size - sizeof(seal_magic));
}
