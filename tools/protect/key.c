// SPDX-License-Identifier: GPL-2.0-only
/* Key files. Each kind has the layout of a device key, and a magic of its own. */
#include <errno.h>
#include <sodium/crypto_generichash_blake2b.h>
#include <sodium/crypto_sign_ed25519.h>
#include <string.h>
#include <sys/random.h>

#include "protect.h"

enum kind { DEVICE_KEY, PUBLIC_KEY, SIGNER_KEY, KINDS };

static const struct {
	const char *magic;
	u32 version;
	mode_t mode;
	const char *name;
	const char *source;
} kinds[KINDS] = {
	[DEVICE_KEY] = { HILPS_KEY_MAGIC, HILPS_KEY_VERSION, 0600, "a device's secret key",
			 "hilpsctl keygen" },
	[PUBLIC_KEY] = { HILPS_PUBLIC_KEY_MAGIC, HILPS_PUBLIC_KEY_VERSION, 0644,
			 "a device's public key", "hilps-protect public-key" },
	[SIGNER_KEY] = { "HILPSSIG", 1, 0600, "a signer's key", "hilps-protect signer-key" },
};

static struct key device_key;

void fill_randomly(struct key *key)
{
	if (getrandom(key, sizeof(*key), 0) != sizeof(*key))
		die("no random numbers: %s", strerror(errno));
}

/* KINDS if it is not a key file */
static enum kind kind_of(const struct buffer *file)
{
	const size_t size = offsetof(struct hilps_key_file, version);
	enum kind kind = 0;

	while (kind < KINDS && (file->size < size || memcmp(file->bytes, kinds[kind].magic, size)))
		kind++;
	return kind;
}

static struct key parse(const char *path, const struct buffer *content, enum kind kind)
{
	const struct hilps_key_file *file = (void *)content->bytes;
	enum kind found = kind_of(content);
	struct key key;

	if (found != kind)
		die("%s is %s%snot %s, which '%s' makes", path,
		    found < KINDS ? kinds[found].name : "", found < KINDS ? ", " : "",
		    kinds[kind].name, kinds[kind].source);
	if (content->size >= offsetof(struct hilps_key_file, zero) &&
	    file->version != kinds[kind].version)
		die("%s is a key of version %u, and this release knows only %u", path,
		    file->version, kinds[kind].version);
	if (content->size != sizeof(*file) || file->zero)
		die("%s is a damaged key file", path);
	memcpy(&key, file->key, sizeof(key));
	return key;
}

static struct key read_key(const char *path, enum kind kind)
{
	struct buffer content = read_file(path);

	return parse(path, &content, kind);
}

static void write_key(const char *path, enum kind kind, const struct key *key)
{
	struct hilps_key_file file = { .version = kinds[kind].version };

	memcpy(file.magic, kinds[kind].magic, sizeof(file.magic));
	memcpy(file.key, key, sizeof(file.key));
	create_file(path, &file, sizeof(file), kinds[kind].mode);
}

struct key read_public_key(const char *path)
{
	return read_key(path, PUBLIC_KEY);
}

struct key read_signer_seed(const char *path)
{
	return read_key(path, SIGNER_KEY);
}

/* As the inner domain does it. */
struct key key_derive(const char *purpose)
{
	struct key key;

	crypto_generichash_blake2b(key.bytes, sizeof(key), (const u8 *)purpose, strlen(purpose),
				   device_key.bytes, sizeof(device_key));
	return key;
}

static struct key public_half(enum kind kind, struct key key)
{
	u8 secret[crypto_sign_ed25519_SECRETKEYBYTES];
	struct key public = key;

	if (kind == SIGNER_KEY)
		crypto_sign_ed25519_seed_keypair(public.bytes, secret, key.bytes);
	if (kind == DEVICE_KEY) {
		device_key = key;
		public = container_public_key();
	}
	return public;
}

/* Prints what a container would show for this key. Returns false if the file is no key. */
bool show_key(const char *path, const struct buffer *file)
{
	enum kind kind = kind_of(file);
	struct key public;

	if (kind == KINDS)
		return false;
	public = public_half(kind, parse(path, file, kind));
	print_hex(kind == SIGNER_KEY ? "signer" : "device", public.bytes, sizeof(public));
	return true;
}

void command_public_key(const struct options *options)
{
	struct key public = public_half(DEVICE_KEY, read_key(options->words[0], DEVICE_KEY));

	write_key(options->words[1], PUBLIC_KEY, &public);
}

void command_signer_key(const struct options *options)
{
	struct key seed;

	fill_randomly(&seed);
	write_key(options->words[0], SIGNER_KEY, &seed);
}
