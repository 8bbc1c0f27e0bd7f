// SPDX-License-Identifier: GPL-2.0-only
/*
 * Another CPU that does one thing before the act and one after it. In between it
 * spins with interrupts off, so nothing else disturbs its TLB or its registers.
 */
#include "test.h"

#include <linux/smp.h>

enum { CALLED, WAITING, RESUMED, FINISHED };

static void step_to(struct bystander *b, int step)
{
	/* Pairs with wait_for(). */
	smp_store_release(&b->step, step);
}

static void wait_for(struct bystander *b, int step)
{
	/* Pairs with step_to(). */
	while (smp_load_acquire(&b->step) != step)
		cpu_relax();
}

static void stand_by(void *b_)
{
	struct bystander *b = b_;

	b->before(b);
	step_to(b, WAITING);
	wait_for(b, RESUMED);
	b->after(b);
	step_to(b, FINISHED);
}

/* If this returns true, the caller must not sleep until bystander_finish(). */
bool bystander_start(struct test *t, struct bystander *b)
{
	unsigned int cpu = cpumask_any_but(cpu_online_mask, get_cpu());

	b->step = CALLED;
	if (smp_call_function_single(cpu, stand_by, b, false)) {
		put_cpu();
		skip(t, "needs a second CPU");
		return false;
	}
	wait_for(b, WAITING);
	return true;
}

/* In two steps, for an act that has to meet the other CPU's. */
void bystander_resume(struct bystander *b)
{
	step_to(b, RESUMED);
}

void bystander_join(struct bystander *b)
{
	wait_for(b, FINISHED);
	put_cpu();
}

void bystander_finish(struct bystander *b)
{
	bystander_resume(b);
	bystander_join(b);
}
