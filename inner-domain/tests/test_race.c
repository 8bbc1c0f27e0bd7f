// SPDX-License-Identifier: GPL-2.0-only
/*
 * All CPUs make conflicting calls on the same few frames. Between rounds they
 * stand still, and the checker looks at what they have left.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "checker.h"
#include "service.h"
#include "test.h"

#define ROUNDS		300
#define ROUND_CALLS	200

/* Each frame has one role to be claimed in, so the order of the replies is of no account. */
static struct prize {
	u64 pa;
	enum hilps_role role;
	u64 parent;	/* the entry to link it from */
	int claims;
	int releases;
	int hides;
	bool hidden;
} prizes[] = {
	{ .pa = POOL(0), .role = HILPS_ROLE_USER_L1 },
	{ .pa = POOL(1), .role = HILPS_ROLE_USER_L2, .parent = POOL(0) + 8 },
	{ .pa = POOL(2), .role = HILPS_ROLE_USER_L3, .parent = A_USER_L2 + 8 },
	{ .pa = FAR_POOL(0), .role = HILPS_ROLE_KERNEL_L3, .parent = A_KERNEL_L2 },
};

static unsigned int seeds[NR_CPUS];

static struct call any_move(const struct prize *p, unsigned int lot)
{
	u64 leaf = level_of(p->role) < 3 ? block(HIGH_RAM, USER_RW) : page(HIGH_RAM, USER_RW);
	u64 access = lot / 64 % 2 ? USER_RW : USER_RO;
	bool undo = lot / 16 % 4;

	switch (lot % 13) {
	case 0:
		return BATCH(CLAIM_TABLES, p->role, p->pa);
	case 1:
		return RELEASE(p->pa);
	case 2:
		if (!p->parent)
			return CALL(SWITCH_MM, undo ? A_USER_L1 : p->pa, 2);
		return SET(p->parent, undo ? 0 : link_to(p->pa));
	case 3:
		return SET(SPARE(p->pa), undo ? 0 : leaf);
	case 4:
		return SET(A_USER_L3, undo ? 0 : page(p->pa, access));
	case 5:
		return CALL(CMPXCHG_ENTRY, A_USER_L3, 0, page(p->pa, USER_RW));
	case 6:
		return SET(SPARE(A_USER_L2), undo ? 0 : block(FAR_POOL(0), access));
	case 7:
		return SET(A_KERNEL_L3, undo ? 0 : page(p->pa, KERNEL_EXEC));
	case 8:
		return SET_MANY(A_USER_L3, 0, undo ? 0 : page(p->pa, access), 8, 0);
	case 9:
		return undo ? CLEAR(p->pa, 0, SPARE(0)) : CLEAR(A_USER_L3, 0);
	case 10:
		return undo ? CLEAR(p->pa, 0, SPARE(0)) : FORK(A_USER_L3, p->pa, 0);
	case 11:
		return FORK(p->pa, A_USER_L3, 0);
	default:
		return SET(linear_entry(p->pa), page(p->pa, KERNEL_RW));
	}
}

/* Whoever clears the flag owns the frame, as under a service's lock. */
static void hide_or_reveal(int cpu, struct prize *p)
{
	if (__atomic_exchange_n(&p->hidden, false, __ATOMIC_ACQUIRE)) {
		EXPECT(!machine_reveal(cpu, p->pa).status);
	} else if (machine_hide(cpu, p->pa, FIRST_HIDDEN_ROLE, 0).result) {
		__atomic_fetch_add(&p->hides, 1, __ATOMIC_RELAXED);
		__atomic_store_n(&p->hidden, true, __ATOMIC_RELEASE);
	}
}

static void *race(void *seed)
{
	int cpu = (unsigned int *)seed - seeds;

	for (int i = 0; i < ROUND_CALLS; i++) {
		struct prize *p = &prizes[rand_r(seed) % COUNT(prizes)];
		struct call call = any_move(p, rand_r(seed));

		if (rand_r(seed) % 8 == 0)
			hide_or_reveal(cpu, p);
		machine_touch(A_USER_L3);
		ram_write(ARG_PAGES + cpu * FRAME, call.page, sizeof(u64));
		ram_write(list_args(cpu), call.list, 4 * sizeof(u64));
		if (machine_call(cpu, call.nr, call.args).status)
			continue;
		if (call.nr == HILPS_CALL_CLAIM_TABLES)
			__atomic_fetch_add(&p->claims, 1, __ATOMIC_RELAXED);
		if (call.nr == HILPS_CALL_RELEASE_TABLES)
			__atomic_fetch_add(&p->releases, 1, __ATOMIC_RELAXED);
	}
	return NULL;
}

static void run_round(void)
{
	pthread_t threads[NR_CPUS];

	machine.racing = true;
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		EXPECT(!pthread_create(&threads[cpu], NULL, race, &seeds[cpu]));
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		EXPECT(!pthread_join(threads[cpu], NULL));
	machine.racing = false;
	machine_settle();
}

static void settle_prize(const struct prize *p)
{
	int held = p->claims - p->releases;

	EXPECT(held == 0 || held == 1);
	if (ledger_role(p->pa))
		ledger_remove(p->pa);
	if (held)
		ledger_add(p->pa, p->role);
	ledger_reveal(p->pa);
	if (p->hidden)
		ledger_hide(p->pa);
}

TEST(race_for_frames, ENFORCE)
{
	boot_with_tables(test->mode);
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		seeds[cpu] = setting("SEED", 1) * NR_CPUS + cpu;

	for (int round = 0; round < ROUNDS; round++) {
		run_round();
		for (size_t i = 0; i < COUNT(prizes); i++)
			settle_prize(&prizes[i]);
		check_rules(mode);
	}

	for (const struct prize *p = prizes; p < prizes + COUNT(prizes); p++) {
		printf("#   %#llx was claimed %d times, and hidden %d\n", p->pa, p->claims,
		       p->hides);
		EXPECT(p->releases > 0 && p->hides > 0);
	}
	kernel_unwind();
}

static void run_under_tsan(const struct test *test)
{
	FILE *output;
	char line[256];

	EXPECT(!setenv("TSAN_OPTIONS", "halt_on_error=1", 1));
	output = popen("\"$TSAN_TESTS\" race_for_ 2>&1", "r");
	EXPECT(output);
	while (fgets(line, sizeof(line), output))
		printf("# tsan: %s", line);
	EXPECT(!pclose(output));
}

/* The Makefile names a second build of these tests, where TSan works. */
__attribute__((constructor)) static void register_tsan(void)
{
	const char *program = getenv("TSAN_TESTS");

	if (program && *program)
		add_test((struct test){ .name = "race_under_tsan", .run = run_under_tsan });
}
