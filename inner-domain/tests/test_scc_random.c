// SPDX-License-Identifier: GPL-2.0-only
/*
 * A kernel that pages sealed modules at random, on any CPU, and offers back whatever
 * it has ever had. A module must read what it last wrote. Then all CPUs do so at once.
 */
#include "player.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "dice.h"

#define MODULES		3
#define CALLS_PER_STEP	50
#define RACE_CALLS	3000

static struct model {
	struct module module;
	struct page {
		u64 word;
		bool resident, dirty, is_zeroes;
	} pages[M_PAGES];
} models[MODULES];

static struct copy hoard[16];
static struct { u64 reads, writes, drops, forgeries, restarts; } counts;

static void start(struct model *model)
{
	module_start(&model->module);
	for (u64 va = M_STACK, i = 0; va < M_END; va += FRAME, i++) {
		bool in_image = va >= M_TEXT && va < M_ZEROES;

		model->pages[i] = (struct page){ .is_zeroes = !in_image };
		model->pages[i].word = in_image ? MARK(i - 1) : 0;
	}
	memset(arguments(), 0, HILPS_SCC_MAX_PARAMS * sizeof(u64));
	EXPECT(SCC(&model->module, INVOKE, 0, 0) == HILPS_AGAIN);
}

static void use(struct module *module, struct page *page, u64 va)
{
	bool write = va != M_TEXT && va != M_CONSTANTS && one_in(3);
	u64 word = MARK(below(1 << 16));
	u64 outcome = module_touch(module, va, &word, write ? TOUCH_STORE : TOUCH_LOAD);

	EXPECT(outcome == (page->resident ? HILPS_AGAIN : HILPS_NEEDS_PAGE | va));
	if (page->resident && write) {
		page->word = word;
		page->dirty = true;
	} else if (page->resident) {
		EXPECT(word == page->word);
		counts.reads++;
	}
}

static void load(struct module *module, struct page *page, u64 va)
{
	struct copy *copy = copy_of(module, va), right = *copy;
	bool forged;

	if (one_in(3))
		*copy = hoard[below(COUNT(hoard))];
	forged = !page->is_zeroes && memcmp(copy, &right, sizeof(right));

	if (page->resident) {
		REFUSED(CALL, module_load(module, va));
	} else if (forged) {
		REFUSED(PAGE, module_load(module, va));
		counts.forgeries++;
	} else {
		EXPECT(!module_load(module, va));
		page->resident = true;
	}
	*copy = right;
}

static void evict(struct module *module, struct page *page, u64 va)
{
	u64 outcome;

	hoard[below(COUNT(hoard))] = *copy_of(module, va);
	outcome = module_evict(module, va);
	if (!page->resident) {
		REFUSED(CALL, outcome);
	} else if (outcome != HILPS_AGAIN) {
		EXPECT(outcome == (page->dirty ? HILPS_DONE : HILPS_SKIP));
		++*(page->dirty ? &counts.writes : &counts.drops);
		*page = (struct page){ page->word, .is_zeroes = page->is_zeroes && !page->dirty };
	}
}

static void step(void)
{
	static void (*const acts[])(struct module *, struct page *, u64) = {
		use, use, load, evict, evict,
	};
	struct model *model = &models[one_in(2) ? 0 : below(MODULES)];
	u64 index = below(M_PAGES);

	if (one_in(8))
		on_cpu = below(NR_CPUS);
	if (one_in(1000)) {
		module_end(&model->module);
		start(model);
		counts.restarts++;
	}
	acts[below(COUNT(acts))](&model->module, &model->pages[index], M_STACK + index * FRAME);
}

static void start_all(void)
{
	boot_for_modules();
	for (int i = 0; i < MODULES; i++)
		start(&models[i]);
}

static void end_all(void)
{
	for (int i = 0; i < MODULES; i++)
		module_end(&models[i].module);
	unwind_processes();
}

TEST(scc_random, ENFORCE)
{
	u64 steps = setting("CALLS", 1000000) / CALLS_PER_STEP;

	dice = setting("SEED", 1);
	start_all();
	for (u64 i = 0; i < steps; i++)
		step();
	printf("# %llu steps: %llu reads, %llu writes, %llu drops, %llu forgeries, %llu restarts\n",
	       steps, counts.reads, counts.writes, counts.drops, counts.forgeries, counts.restarts);
	EXPECT(steps < 1000 || (counts.reads && counts.writes && counts.drops && counts.forgeries));
	end_all();
}

static bool is_interrupted(int cpu, struct context *context)
{
	context->regs.x[0]++;
	sched_yield();
	return false;
}

/* Zeroes come and go, and take their frames from the spares that protected processes share. */
static void *race(void *number)
{
	static const u64 ops[] = { HILPS_SCC_LOAD, HILPS_SCC_EVICT, HILPS_SCC_RESUME };
	unsigned int seed = setting("SEED", 1) * NR_CPUS + (long)number;
	const int cpu = (long)number;
	long loads = 0;

	for (int i = 0; i < RACE_CALLS; i++) {
		u64 op = ops[rand_r(&seed) % COUNT(ops)];
		u64 args[] = {
			models[rand_r(&seed) % MODULES].module.handle | op,
			M_ZEROES + rand_r(&seed) % 4 * FRAME, HILPS_NO_FRAME,
		};
		u64 outcome = machine_call(cpu, HILPS_CALL_SCC, args).result;

		loads += op == HILPS_SCC_LOAD && !outcome;
		if (outcome == HILPS_NEEDS_FRAMES)
			args[0] = POOL(1 + rand_r(&seed) % (NR_FRAMES - 1)) | HILPS_GIVE_FRAME;
		else
			args[0] = HILPS_TAKE_FRAME;
		if (outcome == HILPS_NEEDS_FRAMES || !(rand_r(&seed) % 16))
			machine_call(cpu, HILPS_CALL_PROTECT, args);
	}
	return (void *)loads;
}

TEST(race_for_modules, ENFORCE)
{
	pthread_t threads[NR_CPUS];
	long total = 0;
	void *loads;

	start_all();
	machine.process = is_interrupted;
	machine.racing = true;
	for (long cpu = 0; cpu < NR_CPUS; cpu++)
		EXPECT(!pthread_create(&threads[cpu], NULL, race, (void *)cpu));
	for (int cpu = 0; cpu < NR_CPUS; cpu++) {
		EXPECT(!pthread_join(threads[cpu], &loads));
		total += (long)loads;
	}
	machine.racing = false;
	machine_settle();
	EXPECT(total > 0);
	end_all();
}
