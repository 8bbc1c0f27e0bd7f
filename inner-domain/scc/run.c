// SPDX-License-Identifier: GPL-2.0-only
/* Where a module may start and go on, what it can ask for, and what the kernel learns. */
#include "scc.h"

/* An outcome that the kernel never sees. */
#define GO_ON		HILPS_SKIP
#define FIRST_SIZE_IN	2
#define FIRST_SIZE_OUT	9

/* Nothing in it changes with an upgrade. */
static struct key sealing_key(const struct hilps_scc_header *header)
{
	struct {
		u8 developer[sizeof(header->container.signer)];
		char id[sizeof(header->manifest.id)];
	} owner;

	memcpy(owner.developer, header->container.signer, sizeof(owner.developer));
	memcpy(owner.id, header->manifest.id, sizeof(owner.id));
	return key_derive_for(HILPS_SCC_PURPOSE, &owner, sizeof(owner));
}

/* All that takes long, such as encryption, a module does itself, with interrupts on. */
static u64 serve(struct scc *scc)
{
	u64 *x = scc->context.regs.x, *args = this_cpu()->args;

	switch (x[8]) {
	case HILPS_SVC_RETURN:
		scc->state = SCC_IDLE;
		args[0] = x[0];
		memcpy(&args[1], &x[FIRST_SIZE_OUT], HILPS_SCC_MAX_PARAMS * sizeof(u64));
		return HILPS_DONE;
	case HILPS_SVC_CALL:
		scc->state = SCC_CALLING;
		memcpy(args, x, HILPS_SCC_CALL_WORDS * sizeof(u64));
		return HILPS_SYSCALL;
	case HILPS_SVC_RANDOM:
		random_bytes(x, sizeof(struct key));
		return GO_ON;
	case HILPS_SVC_KEY:
		*(struct key *)x = sealing_key(&scc->header);
		return GO_ON;
	default:
		return HILPS_TRAP;
	}
}

/* The kernel hears only of a page that is absent. One that is there is now used, or dirty. */
static u64 touch(struct scc *scc, u64 va, u32 prot)
{
	u64 *entry;

	if (!(prot & scc_rights(scc, va)))
		return HILPS_TRAP;
	entry = tree_find(scc->root, va);
	if (!entry || !*entry)
		return HILPS_NEEDS_PAGE | (va & PAGE_MASK);

	WRITE_ONCE(*entry, (*entry | DESC_AF) & ~(prot == PROT_WRITE ? DESC_RDONLY : 0));
	hw_publish();
	scc->serial = new_serial();
	return GO_ON;
}

/* A pending interrupt ends the next round at once, so this loop does not hold one up. */
static u64 run(struct scc *scc)
{
	struct context *context = &scc->context;
	u64 outcome;

	scc->state = SCC_PAUSED;
	do {
		if (!run_private(context, scc->root, scc->serial))
			return HILPS_AGAIN;
		if (ESR_CLASS(context->esr) == CLASS_SVC)
			outcome = serve(scc);
		else
			outcome = touch(scc, context->far & ~ADDRESS_TAG, fault_prot(context->esr));
	} while (outcome == GO_ON);

	if (outcome == HILPS_TRAP)
		scc->state = SCC_STOPPED;
	return outcome;
}

/* The ways are the manifest's, so no parameter is shared that the module takes for its own. */
u64 scc_invoke(struct scc *scc, u64 index)
{
	const struct hilps_manifest *manifest = &scc->header.manifest;
	struct registers *regs = &scc->context.regs;
	const struct hilps_scc_entry *entry;

	examine(index, scc->state);
	if (refuse_if(HILPS_RULE_RESUME, scc->state != SCC_IDLE) ||
	    refuse_if(HILPS_RULE_RESUME, index >= manifest->nr_entries))
		return HILPS_FAILED;

	entry = &manifest->entries[index];
	memset(&regs->x[FIRST_SIZE_IN], 0, HILPS_SCC_MAX_PARAMS * sizeof(u64));
	for (unsigned int i = 0; i < HILPS_SCC_MAX_PARAMS && entry->ways[i]; i++) {
		u64 size = READ_ONCE(this_cpu()->args[i]);

		examine(i, size);
		if (refuse_if(HILPS_RULE_GRANT, size > HILPS_SCC_MAX_SIZE))
			return HILPS_FAILED;
		regs->x[FIRST_SIZE_IN + i] = size;
	}
	regs->x[0] = entry->address;
	memcpy(&regs->x[1], entry->ways, sizeof(entry->ways));
	regs->sp = HILPS_SCC_IMAGE;
	regs->pc = HILPS_SCC_IMAGE + scc->header.container.entry;
	regs->pstate = PSTATE_FIXED;
	return run(scc);
}

u64 scc_resume(struct scc *scc, u64 result, u64 size)
{
	examine(size, scc->state);
	if (refuse_if(HILPS_RULE_RESUME, scc->state == SCC_IDLE))
		return HILPS_FAILED;

	if (scc->state == SCC_CALLING) {
		if (refuse_if(HILPS_RULE_GRANT, size > HILPS_SCC_MAX_MESSAGE))
			return HILPS_FAILED;
		scc->context.regs.x[0] = result;
		scc->context.regs.x[1] = size;
	}
	return run(scc);
}
