// SPDX-License-Identifier: GPL-2.0-only
/* The password generator's module: RFC 6238. A secret that has gone in never comes out. */
#include <mbedtls/md.h>
#include <mbedtls/memory_buffer_alloc.h>
#include <mbedtls/platform_util.h>
#include <scc_module.h>

#include "otp.h"

_Static_assert(sizeof(struct otp_token) + SCC_SEAL_OVERHEAD == OTP_SEALED_SIZE,
	       "otp.h is out of step");

void mbedtls_platform_zeroize(void *secret, size_t size)
{
	scc_wipe(secret, size);
}

static bool is_valid(const struct otp_token *token)
{
	return token->version == OTP_VERSION && token->hash < OTP_HASHES && token->period &&
	       token->digits >= OTP_MIN_DIGITS && token->digits <= OTP_MAX_DIGITS &&
	       token->size && token->size <= sizeof(token->secret);
}

/* RFC 4226's value for a counter, before it is cut to its digits. Negative on failure. */
static long hotp(const struct otp_token *token, uint64_t counter)
{
	static const mbedtls_md_type_t types[] = {
		MBEDTLS_MD_SHA1, MBEDTLS_MD_SHA256, MBEDTLS_MD_SHA512
	};
	static unsigned char heap[2048];
	const mbedtls_md_info_t *hash = mbedtls_md_info_from_type(types[token->hash]);
	uint64_t message = __builtin_bswap64(counter);
	unsigned char mac[MBEDTLS_MD_MAX_SIZE], *at;

	mbedtls_memory_buffer_alloc_init(heap, sizeof(heap));
	if (mbedtls_md_hmac(hash, token->secret, token->size, (void *)&message, sizeof(message),
			    mac))
		return -1;
	at = mac + (mac[mbedtls_md_get_size(hash) - 1] & 0xf);
	return (at[0] & 0x7f) << 24 | at[1] << 16 | at[2] << 8 | at[3];
}

/* A token, and room for it sealed. */
SCC_ENTRY(enrol, SCC_IN, SCC_OUT)
{
	bool done = params[0].size == sizeof(struct otp_token) && is_valid(params[0].data) &&
		    params[1].size == OTP_SEALED_SIZE &&
		    scc_seal(params[1].data, params[0].data, params[0].size);

	scc_wipe(params[0].data, params[0].size);
	return done ? 0 : -1;
}

/* A sealed token, the time in seconds, and room for the digits. Returns their number. */
SCC_ENTRY(generate, SCC_IN, SCC_IN, SCC_OUT)
{
	char *digits = params[2].data;
	struct otp_token token;
	long value = -1;

	if (params[0].size != OTP_SEALED_SIZE || params[1].size != sizeof(uint64_t) ||
	    params[2].size < OTP_MAX_DIGITS || !scc_unseal(&token, params[0].data, params[0].size))
		return -1;
	if (is_valid(&token))
		value = hotp(&token, *(uint64_t *)params[1].data / token.period);
	scc_wipe(token.secret, sizeof(token.secret));
	if (value < 0)
		return -1;

	for (int i = token.digits; i--; value /= 10)
		digits[i] = '0' + value % 10;
	params[2].size = token.digits;
	return token.digits;
}
