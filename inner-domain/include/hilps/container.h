/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The container: a flat image, encrypted for one device and signed.
 *
 *   one page		this header, then zeroes
 *   @pages pages	the image; each is encrypted with its index as the nonce
 *   @pages tags	one for each
 *
 * All numbers are little-endian. The key of the image is the one for receiving
 * that libsodium's crypto_kx gives @device as the server, with @ephemeral as the
 * client. The cipher is ChaCha20-Poly1305 with a 64-bit nonce.
 */
#ifndef HILPS_CONTAINER_H
#define HILPS_CONTAINER_H

#include "types.h"

#define HILPS_CONTAINER_MAGIC	"HILPSBOX"
#define HILPS_CONTAINER_VERSION	1
#define HILPS_CONTAINER_PROGRAM	1
#define HILPS_CONTAINER_MODULE	2			/* see scc.h */
#define HILPS_CONTAINER_PURPOSE	"hilps container"	/* derives the seed of @device */
#define HILPS_PUBLIC_KEY_MAGIC	"HILPSPUB"		/* in a struct hilps_key_file */
#define HILPS_PUBLIC_KEY_VERSION 1
#define HILPS_CONTAINER_PAGE	4096
#define HILPS_MAX_IMAGE_PAGES	(1 << 20)
#define HILPS_PAGE_TAG_SIZE	16
#define HILPS_HEADER_NONCE	(~HILPS_U64(0))

struct hilps_container {
	char magic[8];
	u32 version;
	u32 kind;
	u32 pages;
	u32 text_pages;		/* the first ones start executable, and the rest read-only */
	u32 entry;		/* this and the next are offsets into those */
	u32 sigreturn;
	u32 crc;		/* CRC-32 of the rest of the file, to find damage early */
	u32 zero;
	u8 device[32];		/* X25519 */
	u8 ephemeral[32];
	u8 signer[32];		/* Ed25519 */
	u8 tag[HILPS_PAGE_TAG_SIZE];	/* of an empty message, with all above as associated data */
	u8 signature[64];	/* of all above */
};

enum hilps_verdict {
	HILPS_CONTAINER_GOOD,
	HILPS_CONTAINER_MALFORMED,
	HILPS_CONTAINER_TOO_NEW,
	HILPS_CONTAINER_OTHER_DEVICE,
	HILPS_CONTAINER_FORGED,		/* the signature or the tag is wrong */
};

static inline u64 hilps_container_tags(const struct hilps_container *header)
{
	return (1 + (u64)header->pages) * HILPS_CONTAINER_PAGE;
}

static inline u64 hilps_container_size(const struct hilps_container *header)
{
	return hilps_container_tags(header) + (u64)header->pages * HILPS_PAGE_TAG_SIZE;
}

/*
 * A program starts at @entry, on an empty private stack, with these in x0-x7 and
 * all other registers zero. The image may lie at any page.
 */
struct hilps_start_registers {
	u64 area;		/* read-only memory that the kernel can write at any time */
	u64 area_size;
	u64 random[2];
	/* The kernel chooses the rest, so nothing of it can be trusted. */
	u64 strings;		/* an offset into the area: argv's, envp's, then the file's name */
	u32 argc;
	u32 envc;
	u64 hwcap;
	u64 secure;
};

#endif /* HILPS_CONTAINER_H */
