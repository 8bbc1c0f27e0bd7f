/* SPDX-License-Identifier: GPL-2.0-only */
/* What scc-otp and its module share. A token's file is this structure, sealed. */
#ifndef OTP_H
#define OTP_H

#include <stdint.h>

#define OTP_VERSION	1
#define OTP_MIN_DIGITS	6
#define OTP_MAX_DIGITS	8

enum otp_hash { OTP_SHA1, OTP_SHA256, OTP_SHA512, OTP_HASHES };

struct otp_token {
	uint8_t version;
	uint8_t hash;
	uint8_t digits;
	uint8_t size;			/* of the secret */
	uint32_t period;		/* in seconds */
	uint8_t secret[128];
};

#define OTP_SEALED_SIZE	(sizeof(struct otp_token) + 36)

#endif /* OTP_H */
