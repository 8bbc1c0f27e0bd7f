/* SPDX-License-Identifier: GPL-2.0-only */
/* Turn any string of bytes into calls, most of them plausible. */
#ifndef TESTS_GENERATE_H
#define TESTS_GENERATE_H

#include "call.h"

/* Reads as zeroes once it has run out. */
struct source {
	const u8 *bytes;
	size_t left;
};

/* No step reads more. */
#define STEP_BYTES	256

/* What kind of machine it is. */
void decode_machine(struct source *source);
void decode_call(struct source *source, struct call *call);
/* What the hardware, the kernel or a service does between two calls, if anything. */
void decode_event(struct source *source);

#endif /* TESTS_GENERATE_H */
