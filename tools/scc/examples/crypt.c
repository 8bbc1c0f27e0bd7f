// SPDX-License-Identifier: GPL-2.0-only
/* The file encryptor's module. Each file has a key of its own, which leaves only sealed. */
#include <scc_module.h>
#include <string.h>

#include "crypt.h"

static struct secret {
	unsigned char key[SCC_KEY_SIZE];
	uint32_t chunk_size;
} file;

/* No chunk fits in another place, and a file cannot end early. */
static uint64_t position;
static enum { IDLE, ENCRYPTING, DECRYPTING } state;

_Static_assert(sizeof(((struct crypt_header *)0)->sealed) == sizeof(file) + SCC_SEAL_OVERHEAD &&
	       CRYPT_OVERHEAD == SCC_ENCRYPT_OVERHEAD, "crypt.h is out of step");

static long end(long result)
{
	scc_wipe(&file, sizeof(file));
	state = IDLE;
	position = 0;
	return result;
}

/* Only a whole chunk can have another after it. */
static long advance(size_t plain_size)
{
	position++;
	return plain_size == file.chunk_size ? CRYPT_MORE : end(CRYPT_LAST);
}

/* The header comes with its chunk size, and gets the rest. */
SCC_ENTRY(begin_encrypt, SCC_IN_OUT)
{
	struct crypt_header *header = params[0].data;

	end(0);
	if (params[0].size != sizeof(*header) || header->chunk_size - 1 >= CRYPT_MAX_CHUNK)
		return CRYPT_MISUSED;

	memcpy(header->magic, CRYPT_MAGIC, sizeof(header->magic));
	header->version = CRYPT_VERSION;
	file.chunk_size = header->chunk_size;
	scc_random(file.key, sizeof(file.key));
	if (!scc_seal(header->sealed, &file, sizeof(file)))
		return end(CRYPT_MISUSED);
	state = ENCRYPTING;
	return CRYPT_MORE;
}

SCC_ENTRY(encrypt, SCC_IN, SCC_OUT)
{
	struct scc_param *in = &params[0], *out = &params[1];

	if (state != ENCRYPTING || in->size > file.chunk_size ||
	    out->size < in->size + CRYPT_OVERHEAD ||
	    !scc_encrypt(out->data, in->data, in->size, &position, sizeof(position), file.key))
		return end(CRYPT_MISUSED);
	out->size = in->size + CRYPT_OVERHEAD;
	return advance(in->size);
}

SCC_ENTRY(begin_decrypt, SCC_IN)
{
	const struct crypt_header *header = params[0].data;

	end(0);
	if (params[0].size != sizeof(*header))
		return CRYPT_MISUSED;
	if (!scc_unseal(&file, header->sealed, sizeof(header->sealed)) ||
	    file.chunk_size != header->chunk_size)
		return end(CRYPT_REJECTED);
	state = DECRYPTING;
	return CRYPT_MORE;
}

SCC_ENTRY(decrypt, SCC_IN, SCC_OUT)
{
	struct scc_param *in = &params[0], *out = &params[1];

	if (state != DECRYPTING || out->size + CRYPT_OVERHEAD < in->size)
		return end(CRYPT_MISUSED);
	if (!scc_decrypt(out->data, in->data, in->size, &position, sizeof(position), file.key))
		return end(CRYPT_REJECTED);
	out->size = in->size - CRYPT_OVERHEAD;
	return advance(out->size);
}
