/* SPDX-License-Identifier: GPL-2.0-only */
/* Mbed TLS's configuration: HMAC with three hashes, and no C library. */
#define MBEDTLS_MD_C
#define MBEDTLS_SHA1_C
#define MBEDTLS_SHA256_C
#define MBEDTLS_SHA512_C

#define MBEDTLS_MEMORY_BUFFER_ALLOC_C
#define MBEDTLS_PLATFORM_C
#define MBEDTLS_PLATFORM_MEMORY
#define MBEDTLS_PLATFORM_NO_STD_FUNCTIONS
#define MBEDTLS_PLATFORM_EXIT_MACRO(status)	__builtin_trap()
#define MBEDTLS_PLATFORM_ZEROIZE_ALT
