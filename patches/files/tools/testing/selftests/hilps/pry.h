/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tests of protected processes and of sealed modules share. */
#ifndef PRY_H
#define PRY_H

#include <stddef.h>
#include <stdint.h>

#include "spy.h"

/* Goes to a new @folder, with a @link to @subject and a key named "signer". Or exits. */
void begin_prying(char *folder, const char *subject, const char *link);
void end_prying(const char *folder);

long spy_with(unsigned long command, const struct spy_request *request);
long spy(unsigned long command, uint64_t seed, uint64_t pfn);
long secrets_in(const void *memory, size_t size, uint64_t seed);
void expect_refusal(const char *call, const char *rule);

#endif /* PRY_H */
