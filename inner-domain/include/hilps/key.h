/* SPDX-License-Identifier: GPL-2.0-only */
/* The device key: as a file, and as the boot loader leaves it in RAM. */
#ifndef HILPS_KEY_H
#define HILPS_KEY_H

#include "types.h"

#define HILPS_KEY_MAGIC		"HILPSKEY"
#define HILPS_KEY_VERSION	1
#define HILPS_KEY_SIZE		32
#define HILPS_SEED_SIZE		32

struct hilps_key_file {
	char magic[8];
	u32 version;		/* little-endian */
	u32 zero;
	u8 key[HILPS_KEY_SIZE];
};

/* At the start of the page that hilps.key= names. */
struct hilps_handover {
	struct hilps_key_file file;
	u8 seed[HILPS_SEED_SIZE];	/* new at each boot */
};

/* What take_key() made of it. Logs hold these numbers. */
enum hilps_key_state {
	HILPS_KEY_ABSENT,
	HILPS_KEY_TAKEN,
	HILPS_KEY_WIPED,	/* the mode is not enforce */
	HILPS_KEY_TOO_NEW,	/* wiped too */
};

#endif /* HILPS_KEY_H */
