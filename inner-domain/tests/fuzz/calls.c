// SPDX-License-Identifier: GPL-2.0-only
/* Take the input for a list of calls on a machine that has just been locked down. */
#include <stdlib.h>

#include "../generate.h"
#include "../kernel.h"
#include "fuzz.h"

static struct section {
	char *start, *end, *saved;
} sections[] = {
	{ __start_state_bss, __stop_state_bss },
	{ __start_state_data, __stop_state_data },
};

/* The sections include ASan's red zones, so this must not become a memcpy(). */
__attribute__((no_sanitize("address", "undefined"), no_builtin))
static void copy(char *restrict to, const char *restrict from, size_t size)
{
	while (size--)
		*to++ = *from++;
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	trail_init();
	kernel_boot(HILPS_MODE_ENFORCE);

	ram_checkpoint();
	for (struct section *s = sections; s < sections + COUNT(sections); s++) {
		s->saved = malloc(s->end - s->start);
		if (!s->saved)
			fail("no memory for a copy of the machine");
		copy(s->saved, s->start, s->end - s->start);
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct source source = { data, size };
	struct call call;

	ram_roll_back();
	for (struct section *s = sections; s < sections + COUNT(sections); s++)
		copy(s->start, s->saved, s->end - s->start);

	decode_machine(&source);
	while (source.left) {
		decode_event(&source);
		decode_call(&source, &call);
		checked_call(&call);
	}
	return 0;
}
