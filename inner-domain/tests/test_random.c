// SPDX-License-Identifier: GPL-2.0-only
/*
 * The seeded random tester. SEED= and CALLS= choose the run. It is cut into
 * episodes that each start from a fresh boot, and end by undoing everything.
 */
#include <stdio.h>
#include <sys/mman.h>

#include "dice.h"
#include "generate.h"
#include "test.h"

#define DEFAULT_SEED	1
#define DEFAULT_CALLS	1000000
#define EPISODE_CALLS	2500
/* Each call must succeed, and each rule object, at least once in this many calls. */
#define RAREST		1000
/* It can succeed only once in an episode. */
#define RAREST_SEAL	(10 * EPISODE_CALLS)
/* The rest are for boot, or are for private code and devices, which have their own testers. */
#define LAST_CALL	HILPS_CALL_CHECK_LOG
#define LAST_RULE	HILPS_RULE_SEALED

static struct tally {
	u64 calls;
	u64 hidden;
	u64 succeeded[HILPS_NR_CALLS];
	u64 broken[HILPS_NR_RULES];
} *tally;

static void step(void)
{
	u64 words[STEP_BYTES / sizeof(u64)], status;
	struct source source = { (u8 *)words, sizeof(words) };
	unsigned int nr_secrets = ledger.nr_secrets;
	struct call call;

	for (size_t i = 0; i < COUNT(words); i++)
		words[i] = any();
	decode_event(&source);
	tally->hidden += ledger.nr_secrets > nr_secrets;
	decode_call(&source, &call);

	tally->calls++;
	status = checked_call(&call).status;
	if (!status || status == STATUS_STOPPED)
		tally->succeeded[call.nr]++;
	else
		tally->broken[HILPS_STATUS_RULE(status)]++;
}

static void episode(const struct test *test)
{
	u64 bytes = any();

	decode_machine(&(struct source){ (u8 *)&bytes, sizeof(bytes) });
	/* Once the image has been disturbed, a seal seldom succeeds. */
	if (tally->calls / EPISODE_CALLS % 2 == 0) {
		must(CALL(SEAL));
		tally->succeeded[HILPS_CALL_SEAL]++;
	}
	for (int i = 0; i < EPISODE_CALLS; i++)
		step();
	if (mode != HILPS_MODE_OFF)
		kernel_unwind();
}

static void expect_often(const char *name, const char *event, u64 count, u64 rarest)
{
	printf("#   %s %s %llu times\n", name, event, count);
	if (count <= tally->calls / rarest)
		fail("that is too seldom to count as tested");
}

static void check_coverage(void)
{
	for (int nr = 0; nr <= LAST_CALL; nr++)
		expect_often(call_names[nr], "succeeded", tally->succeeded[nr],
			     nr == HILPS_CALL_SEAL ? RAREST_SEAL : RAREST);
	for (int rule = 0; rule <= LAST_RULE && mode != HILPS_MODE_OFF; rule++)
		expect_often(rule_names[rule], "objected", tally->broken[rule], RAREST);
	if (mode != HILPS_MODE_OFF)
		expect_often("a frame", "was hidden", tally->hidden, RAREST);
}

static void run(const struct test *test, u64 calls)
{
	u64 seed = setting("SEED", DEFAULT_SEED);

	tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		     -1, 0);
	EXPECT(tally != MAP_FAILED);
	kernel_boot(test->mode);

	do {
		dice = seed ^ tally->calls << 32;
		if (!passes(episode, test))
			fail("SEED=%llu failed at call %llu", seed, tally->calls);
	} while (tally->calls < calls);

	printf("# SEED=%llu: %llu calls checked\n", seed, tally->calls);
	check_coverage();
}

TEST(random_calls, ENFORCE)
{
	run(test, setting("CALLS", DEFAULT_CALLS));
}

TEST(random_calls_audited, AUDIT)
{
	run(test, setting("CALLS", DEFAULT_CALLS) / 8);
}

TEST(random_calls_unchecked, OFF)
{
	run(test, setting("CALLS", DEFAULT_CALLS) / 50);
}
