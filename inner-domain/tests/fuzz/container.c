// SPDX-License-Identifier: GPL-2.0-only
/* container_open() accepts the stored sample's header, and nothing else. */
#include <sodium/crypto_generichash_blake2b.h>
#include <sodium/crypto_sign_ed25519.h>
#include <sodium/utils.h>
#include <stdio.h>
#include <string.h>

#include "../../crypto/container.h"
#include "fail.h"
#include "fuzz.h"

static struct hilps_container sample;
static struct hilps_key_file device;

static void read_start(const char *path, void *to, size_t size)
{
	FILE *file = fopen(path, "r");

	if (!file || fread(to, size, 1, file) != 1)
		fail("cannot read %s", path);
	fclose(file);
}

struct key key_derive(const char *purpose)
{
	struct key key;

	crypto_generichash_blake2b(key.bytes, sizeof(key), (const u8 *)purpose, strlen(purpose),
				   device.key, sizeof(device.key));
	return key;
}

/* Anyone can do this, and it takes the fuzzer past the signature to the tag. */
static void sign_again(struct hilps_container *header)
{
	u8 seed[crypto_sign_ed25519_SEEDBYTES] = {}, secret[crypto_sign_ed25519_SECRETKEYBYTES];

	crypto_sign_ed25519_seed_keypair(header->signer, secret, seed);
	crypto_sign_ed25519_detached(header->signature, NULL, (u8 *)header,
				     offsetof(struct hilps_container, signature), secret);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	read_start(SAMPLES "/container-1.protected", &sample, sizeof(sample));
	read_start(SAMPLES "/key-1.key", &device, sizeof(device));
	return 0;
}

/* The input is pairs of an offset and the bits to flip there. An odd byte asks for a signature. */
int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct hilps_container header = sample;
	enum hilps_verdict verdict;
	struct key key;
	bool is_good;

	for (size_t i = 0; i < size; i += 2)
		((u8 *)&header)[data[i] % sizeof(header)] ^= i + 1 < size ? data[i + 1] : 0;
	if (size % 2)
		sign_again(&header);

	verdict = container_open(&header, HILPS_CONTAINER_PROGRAM, &key);
	is_good = verdict == HILPS_CONTAINER_GOOD;
	if (is_good != !memcmp(&header, &sample, sizeof(header)))
		fail("verdict %d is wrong", verdict);
	if (!is_good && !sodium_is_zero(key.bytes, sizeof(key)))
		fail("a refused header left a key");
	return 0;
}
