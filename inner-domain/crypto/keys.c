// SPDX-License-Identifier: GPL-2.0-only
/* The device key and the seed, and all that comes from them. */
#include <sodium/crypto_generichash_blake2b.h>
#include <sodium/crypto_verify_16.h>
#include <sodium/utils.h>
#include <string.h>

#include "../core/calls.h"
#include "../core/frame.h"
#include "keys.h"

enum hilps_key_state key_state;

/* Only boot writes these. */
static struct key root_key, seed;

static void hash(void *out, size_t out_size, const struct key *key, const void *in, size_t size)
{
	crypto_generichash_blake2b(out, out_size, in, size, key->bytes, sizeof(*key));
}

struct key key_derive(const char *purpose)
{
	struct key key;

	hash(&key, sizeof(key), &root_key, purpose, strlen(purpose));
	return key;
}

struct key key_derive_for(const char *purpose, const void *owner, size_t size)
{
	struct key parent = key_derive(purpose), key;

	hash(&key, sizeof(key), &parent, owner, size);
	return key;
}

void seed_derive(void *out, size_t size, const char *purpose)
{
	hash(out, size, &seed, purpose, strlen(purpose));
}

void random_bytes(void *out, size_t size)
{
	static u64 counter;
	u64 input[2] = { 0, __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED) };
	u8 block[crypto_generichash_blake2b_BYTES_MAX];

	/* No purpose starts with a zero. */
	hash(block, sizeof(block), &seed, input, sizeof(input));
	memcpy(out, block, size);
}

struct tag tag_make(const struct key *key, const void *data, size_t size)
{
	struct tag tag;

	hash(&tag, sizeof(tag), key, data, size);
	return tag;
}

struct tag digest_extend(const struct tag *digest, const void *data, size_t size)
{
	struct tag next;

	crypto_generichash_blake2b(next.bytes, sizeof(next), data, size,
				   digest->bytes, sizeof(next));
	return next;
}

bool tag_is_right(const void *tag, const struct key *key, const void *data, size_t size)
{
	return !crypto_verify_16(tag, tag_make(key, data, size).bytes);
}

static void stir(const void *entropy)
{
	struct key old = seed;

	hash(&seed, sizeof(seed), &old, entropy, HILPS_SEED_SIZE);
}

/* A page without the magic is not ours to wipe. */
static enum hilps_key_state take_over(struct hilps_handover *handover)
{
	enum hilps_key_state state = HILPS_KEY_TAKEN;

	if (memcmp(handover->file.magic, HILPS_KEY_MAGIC, sizeof(handover->file.magic)))
		return HILPS_KEY_ABSENT;

	if (handover->file.version != HILPS_KEY_VERSION)
		state = HILPS_KEY_TOO_NEW;
	else if (boot.mode != HILPS_MODE_ENFORCE)
		state = HILPS_KEY_WIPED;
	else
		memcpy(&root_key, handover->file.key, sizeof(root_key));
	stir(handover->seed);

	sodium_memzero(handover, state == HILPS_KEY_TOO_NEW ? PAGE_SIZE : sizeof(*handover));
	hw_flush_dcache(handover, PAGE_SIZE);
	return state;
}

u64 call_take_key(u64 page, u64 a1, u64 a2)
{
	stir(this_cpu()->args);
	sodium_memzero(this_cpu()->args, HILPS_SEED_SIZE);

	if (frame_find(page) && !range_overlaps(&boot.inner, page, PAGE_SIZE))
		key_state = take_over(window(page));
	/* What the kernel has added to the seed, it may later work out again. */
	if (key_state == HILPS_KEY_TAKEN)
		stir(&root_key);
	else
		seed_derive(&root_key, sizeof(root_key), "hilps key for one boot");
	return key_state;
}
