// SPDX-License-Identifier: GPL-2.0-only
/* EL0 on a private root. Each core keeps the leaves that it has used until they are flushed. */
#include "../core/hw.h"
#include "machine.h"

#define TLB_SLOTS	512

#define FETCH_ABORT	(0x20ULL << 26)
#define DATA_ABORT	(0x24ULL << 26)
#define WAS_WRITE	0x40
#define NO_TRANSLATION	0x07
#define NO_ACCESS_FLAG	0x0b
#define NO_PERMISSION	0x0f

static struct core {
	u64 root;
	u64 flushes;
	struct leaf {
		u64 page, desc, flushes;
	} tlb[TLB_SLOTS];
} cores[NR_CPUS];

void private_enter(int cpu, u64 root, bool flush)
{
	cores[cpu].root = root;
	cores[cpu].flushes += flush;
}

void private_flush(void)
{
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		cores[cpu].flushes++;
}

static u64 walk(u64 root, u64 va)
{
	const u64 needed = D_EL0 | D_NG | D_PXN;
	u64 desc = va / slot_size(machine.user_level) < SLOTS ? root | D_TABLE : 0;

	for (int level = machine.user_level; level <= 3 && (desc & D_TABLE) == D_TABLE; level++)
		desc = ram_read((desc & D_ADDRESS) + va / slot_size(level) % SLOTS * sizeof(u64));
	if ((desc & D_VALID) && (!d_is_leaf(desc, 3) || (desc & needed) != needed))
		fail("a private table has the entry %#llx", desc);
	return desc;
}

static bool is_usable(u64 desc)
{
	return (desc & D_VALID) && (desc & D_AF);
}

void *private_touch(int cpu, struct context *context, u64 va, enum touch how)
{
	static const u64 forbids[] = { [TOUCH_STORE] = D_RDONLY, [TOUCH_FETCH] = D_UXN };
	struct core *core = &cores[cpu];
	struct leaf *leaf = &core->tlb[va / FRAME % TLB_SLOTS];

	/* No TLB keeps an entry whose access flag is clear. */
	if (leaf->page != va / FRAME || leaf->flushes != core->flushes || !is_usable(leaf->desc))
		*leaf = (struct leaf){ va / FRAME, walk(core->root, va), core->flushes };
	if (is_usable(leaf->desc) && !(leaf->desc & forbids[how]))
		return ram_at((leaf->desc & D_ADDRESS) + va % FRAME);

	context->far = va;
	context->esr = (how == TOUCH_FETCH ? FETCH_ABORT : DATA_ABORT) |
		       (how == TOUCH_STORE ? WAS_WRITE : 0) |
		       (is_usable(leaf->desc) ? NO_PERMISSION :
			leaf->desc & D_VALID ? NO_ACCESS_FLAG : NO_TRANSLATION);
	return NULL;
}
