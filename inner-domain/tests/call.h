/* SPDX-License-Identifier: GPL-2.0-only */
/* One call into the inner domain, and all the checks that surround it. */
#ifndef TESTS_CALL_H
#define TESTS_CALL_H

#include "ledger.h"

struct call {
	int cpu;
	u64 nr;
	u64 args[3];
	u64 page[HILPS_MAX_PATCH / sizeof(u64)];	/* the start of the argument page */
	u64 firmware[HILPS_FIRMWARE_REGS];		/* and its middle */
	u64 list[HILPS_MAX_LIST];			/* and what lies between */
};

#define CALL(id, ...)	((struct call){ .nr = HILPS_CALL_##id, .args = { __VA_ARGS__ } })
#define BATCH(id, role, ...) ((struct call){					\
	.nr = HILPS_CALL_##id,							\
	.args = { sizeof((u64[]){ __VA_ARGS__ }) / sizeof(u64), role },		\
	.page = { __VA_ARGS__ },						\
})
#define CLAIM(role, ...)	BATCH(CLAIM_TABLES, HILPS_ROLE_##role, __VA_ARGS__)
#define RELEASE(...)		BATCH(RELEASE_TABLES, 0, __VA_ARGS__)
#define LIST(id, words, table, child, ...) ((struct call){			\
	.nr = HILPS_CALL_##id,							\
	.args = { table, sizeof((u64[]){ __VA_ARGS__ }) / sizeof(u64) / (words), child },	\
	.list = { __VA_ARGS__ },						\
})
#define SET_MANY(table, ...)	LIST(SET_ENTRIES, 2, table, 0, __VA_ARGS__)
#define CLEAR(table, ...)	LIST(CLEAR_ENTRIES, 1, table, 0, __VA_ARGS__)
#define FORK(table, child, ...)	LIST(FORK_ENTRIES, 1, table, child, __VA_ARGS__)
#define FIRMWARE(...)	((struct call){ .nr = HILPS_CALL_FIRMWARE, .firmware = { __VA_ARGS__ } })

extern const char *const call_names[HILPS_NR_CALLS];
extern const char *const rule_names[HILPS_NR_RULES];

/* The state of the fake kernel. */
extern enum hilps_mode mode;
extern bool locked_down;

/* call.c: make a call, and fail if it is handled wrongly in any way. */
struct hilps_reply checked_call(const struct call *call);
/* The same, and it must succeed. Returns its result. */
u64 must(struct call call);

/* effect.c: check and note what a call did. @old is what its entry held before. */
void check_effect(const struct call *call, const struct hilps_reply *reply, u64 old);
void count_call(const struct call *call, const struct hilps_reply *reply);

/* lists.c: work out what a list must leave in its tables, and afterwards compare. */
void predict_list(const struct call *call);
void check_list(const struct call *call);

/* oracle.c: true only if no rule stands against @call. */
bool known_legal(const struct call *call);
bool known_hideable(u64 pa);
/* The oracle knows no limit on counters, so a test that reaches one sets this. */
extern bool oracle_is_blind;

/* trail.c: the last calls, kept where a parent can read them after a crash. */
void trail_init(void);
void trail_clear(void);
void trail_add(const struct call *call);
void trail_set_status(u64 status);
void trail_print(void);

static inline u64 firmware_args(int cpu)
{
	return ARG_PAGES + cpu * FRAME + HILPS_FIRMWARE_ARGS * sizeof(u64);
}

static inline u64 list_args(int cpu)
{
	return ARG_PAGES + cpu * FRAME + HILPS_LIST_ARGS * sizeof(u64);
}

static inline bool takes_list(const struct call *call)
{
	return call->nr == HILPS_CALL_SET_ENTRIES || call->nr == HILPS_CALL_CLEAR_ENTRIES ||
	       call->nr == HILPS_CALL_FORK_ENTRIES;
}

static inline u64 longest_list(const struct call *call)
{
	if (call->nr == HILPS_CALL_SET_ENTRIES)
		return HILPS_MAX_STORES;
	return call->nr == HILPS_CALL_FORK_ENTRIES ? HILPS_MAX_FORKS : HILPS_MAX_LIST;
}

/* The slot that a word of a list names. */
static inline unsigned int listed_slot(u64 word)
{
	return word / sizeof(u64) % SLOTS;
}

static inline bool is_refusal(u64 status)
{
	return status != STATUS_STOPPED && (status & HILPS_REFUSED);
}

#endif /* TESTS_CALL_H */
