/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What scc-crypt and its module share. An encrypted file is a header, and then chunks.
 * Each holds @chunk_size bytes but for the last, which has fewer, and perhaps none.
 */
#ifndef CRYPT_H
#define CRYPT_H

#include <stdint.h>

#define CRYPT_MAGIC	"SCCCRYPT"
#define CRYPT_VERSION	1
#define CRYPT_MAX_CHUNK	(1 << 20)
#define CRYPT_OVERHEAD	28		/* of each chunk */

struct crypt_header {
	char magic[8];
	uint32_t version;
	uint32_t chunk_size;
	uint8_t sealed[36 + 32 + 4];	/* the file's key, and the size again */
};

/* What an entry point returns. */
enum crypt_result { CRYPT_MISUSED = -2, CRYPT_REJECTED, CRYPT_MORE, CRYPT_LAST };

#endif /* CRYPT_H */
