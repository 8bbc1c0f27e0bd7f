// SPDX-License-Identifier: GPL-2.0-only
/* Patches of two words, which may be a pointer that other CPUs are loading. */
#include <signal.h>
#include <time.h>

#include "test.h"

#define LITERAL		(TEXT_PAGES + 8)
#define SAMPLES		5000
#define ONE		0x1111111122222222ULL
#define OTHER		0x3333333344444444ULL

static void patch_pair(u64 pa, u64 pair)
{
	struct call call = CALL(PATCH_TEXT, pa, sizeof(pair));

	call.page[0] = pair;
	call.page[1] = ~pair;
	must(call);
}

TEST(patch_of_a_pair_spares_its_neighbours, ENFORCE)
{
	kernel_boot(test->mode);
	patch_pair(LITERAL, ONE);
	EXPECT(!ram_read(LITERAL - 8) && ram_read(LITERAL) == ONE && !ram_read(LITERAL + 8));

	patch_pair(LITERAL + 4, OTHER);
	EXPECT(ram_read(LITERAL) == 0x4444444422222222 && ram_read(LITERAL + 8) == 0x33333333);
}

static volatile sig_atomic_t sampled;

static void load_literal(int signal)
{
	u64 seen = ram_read(LITERAL);

	EXPECT(seen == ONE || seen == OTHER);
	sampled = true;
}

/* A timer stops the patches at arbitrary instructions, even on a host with one core. */
TEST(patch_of_a_literal_is_never_seen_in_part, ENFORCE)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
	const struct itimerspec soon = { .it_value.tv_nsec = 50000 };
	struct call call = CALL(PATCH_TEXT, LITERAL, 8);
	timer_t timer;

	kernel_boot(test->mode);
	patch_pair(LITERAL, ONE);
	machine.unprotected = true;
	signal(SIGUSR1, load_literal);
	EXPECT(!timer_create(CLOCK_MONOTONIC, &event, &timer));

	for (int i = 0; i < SAMPLES; i++) {
		sampled = false;
		EXPECT(!timer_settime(timer, 0, &soon, NULL));
		while (!sampled) {
			*(u64 *)ram_at(ARG_PAGES) = ram_read(LITERAL) ^ ONE ^ OTHER;
			EXPECT(!machine_call(0, call.nr, call.args).status);
		}
	}
}
