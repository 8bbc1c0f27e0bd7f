/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For the code of a sealed module, or SCC. scc.mk builds it.
 *
 * A module has no system calls and no heap. Of the C library it has memcpy(), memmove(),
 * memset(), memcmp() and strlen(). Its variables last until it is unregistered.
 */
#ifndef SCC_MODULE_H
#define SCC_MODULE_H

#include <stdbool.h>
#include <stddef.h>

#define SCC_MAX_PARAMS	8
#define SCC_MAX_MESSAGE	4096

#define SCC_IN		1		/* a private copy */
#define SCC_OUT		2		/* private, and zero at first */
#define SCC_IN_OUT	(SCC_IN | SCC_OUT)
#define SCC_SHARED	4		/* others can read and change it at any time */

/* The caller chooses the size, so check it. */
struct scc_param {
	void *data;
	size_t size;			/* lower an output's, to give back less */
};

struct scc_entry {
	char name[24];
	unsigned char ways[SCC_MAX_PARAMS];
	long (*run)(struct scc_param *params);
};

/*
 * Defines an entry point, with the way of each parameter. The body gets those as
 * `params`, and returns a long. If that is negative, no output is given back.
 *
 *	SCC_ENTRY(sign, SCC_IN, SCC_OUT) { ... }
 */
#define SCC_ENTRY(id, ...)								\
	_Static_assert(sizeof(#id) <= sizeof(((struct scc_entry *)0)->name),		\
		       "the name of an entry point has at most 23 characters");		\
	_Static_assert(sizeof((char []){ 0, __VA_ARGS__ }) <= 1 + SCC_MAX_PARAMS,	\
		       "an entry point has at most 8 parameters");			\
	static long scc_run_##id(struct scc_param *params);				\
	static const struct scc_entry scc_entry_##id					\
		__attribute__((__used__, __section__(".scc.entries"), __aligned__(8))) =	\
		{ #id, { __VA_ARGS__ }, scc_run_##id };					\
	static long scc_run_##id(struct scc_param *params __attribute__((__unused__)))

/*
 * Sends @size bytes to the application's handler. Its answer takes their place, cut
 * to @capacity. Returns its result, or -ENOSYS if there is none. Trust neither.
 */
long scc_call(unsigned long request, void *message, size_t *size, size_t capacity);

void scc_random(void *out, size_t size);
void scc_wipe(void *secret, size_t size);

/* Ends the module, as a crash does. */
_Noreturn void scc_abort(void);

/*
 * Authenticated encryption, by ChaCha20-Poly1305 with a random nonce. A key is good for
 * 2^32 messages. @size is that of @in. @context is authenticated, but not stored.
 *
 * @out must not overlap @in. These, and the next two, fail if a buffer is shared.
 */
#define SCC_KEY_SIZE		32
#define SCC_ENCRYPT_OVERHEAD	28

bool scc_encrypt(void *out, const void *in, size_t size, const void *context, size_t context_size,
		 const unsigned char *key);
bool scc_decrypt(void *out, const void *in, size_t size, const void *context, size_t context_size,
		 const unsigned char *key);

/* The same, with a key that only modules of this developer and ID have, on this device. */
#define SCC_SEAL_OVERHEAD	(8 + SCC_ENCRYPT_OVERHEAD)

bool scc_seal(void *out, const void *in, size_t size);
bool scc_unseal(void *out, const void *in, size_t size);

#endif /* SCC_MODULE_H */
