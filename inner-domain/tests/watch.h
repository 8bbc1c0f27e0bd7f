/* SPDX-License-Identifier: GPL-2.0-only */
/* The fake kernel's side of the watch service. */
#ifndef TESTS_WATCH_H
#define TESTS_WATCH_H

#include <hilps/apps.h>

#include "generate.h"

#define A_PID		42

struct call act_call(struct hilps_act act);
struct call message_call(struct hilps_message message);
struct call record_call(const struct hilps_record *record);
struct call declare_call(const char *name, u64 pa, u32 size, enum hilps_guard_type type);
struct call write_call(u64 pa, const void *value, u32 size);
/* What the last call on CPU 0 has left in its argument page. */
const void *answer(void);

/* For the random tester and the checks around each call. */
void decode_watch(struct source *source, struct call *call);
bool watch_call_is_legal(const struct call *call);

#endif /* TESTS_WATCH_H */
