// SPDX-License-Identifier: GPL-2.0-only
/* Patches of two words, which may be a pointer that other CPUs are loading. */
#include <pthread.h>

#include "test.h"

#define LITERAL		(TEXT_PAGES + 8)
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

static bool finished;

static void *load_literal(void *unused)
{
	while (!__atomic_load_n(&finished, __ATOMIC_RELAXED)) {
		u64 seen = __atomic_load_n((u64 *)ram_at(LITERAL), __ATOMIC_RELAXED);

		EXPECT(!seen || seen == ONE || seen == OTHER);
	}
	return NULL;
}

TEST(patch_of_a_literal_is_never_seen_in_part, ENFORCE)
{
	struct call call = CALL(PATCH_TEXT, LITERAL, 8);
	pthread_t reader;

	kernel_boot(test->mode);
	machine.unprotected = true;
	machine.quiet = true;
	EXPECT(!pthread_create(&reader, NULL, load_literal, NULL));
	for (int i = 0; i < 200000; i++) {
		ram_write(ARG_PAGES, &(u64){ i % 2 ? ONE : OTHER }, sizeof(u64));
		EXPECT(!machine_call(0, call.nr, call.args).status);
	}
	__atomic_store_n(&finished, true, __ATOMIC_RELAXED);
	EXPECT(!pthread_join(reader, NULL));
}
