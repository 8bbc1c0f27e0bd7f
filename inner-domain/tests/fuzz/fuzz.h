/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stddef.h>

#include <hilps/types.h>

/* The linker marks the ends of the sections that state.h names. */
extern char __start_state_bss[], __stop_state_bss[], __start_state_data[], __stop_state_data[];

/* What libFuzzer calls. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

#endif /* FUZZ_FUZZ_H */
