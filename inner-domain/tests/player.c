// SPDX-License-Identifier: GPL-2.0-only
#include "player.h"

struct context went_on;
void (*meanwhile)(void);

static struct {
	enum { REST, TOUCH, CALL } kind;
	u64 number;		/* or an address */
	u64 *word;
	enum touch how;
} act;

static bool play_svc(struct context *context)
{
	for (int i = 0; i < 31; i++)
		context->regs.x[i] = i < 2 || (i >= 9 && i <= 16) ? (u64)i : MARK(i);
	context->regs.x[8] = act.number;
	context->regs.pc += 4;
	context->esr = ESR_SVC;
	act.kind = REST;
	return true;
}

static bool play(int cpu, struct context *context)
{
	void (*other)(void) = meanwhile;
	u64 *memory;

	went_on = *context;
	meanwhile = NULL;
	if (other) {
		on_cpu++;
		other();
		on_cpu--;
	}
	if (act.kind != TOUCH)
		return act.kind == CALL && play_svc(context);

	memory = private_touch(cpu, context, act.number, act.how);
	if (memory && act.how == TOUCH_STORE)
		*memory = *act.word;
	else if (memory)
		*act.word = *memory;
	return !memory;
}

void boot_for_modules(void)
{
	boot_for_processes();
	machine.process = play;
}

static u64 resume(struct module *module)
{
	u64 outcome = SCC(module, RESUME, 0, 0);

	act.kind = REST;
	return outcome;
}

u64 module_touch(struct module *module, u64 va, u64 *word, enum touch how)
{
	act = (typeof(act)){ TOUCH, va, word, how };
	return resume(module);
}

u64 module_svc(struct module *module, u64 number)
{
	act = (typeof(act)){ CALL, number };
	return resume(module);
}
