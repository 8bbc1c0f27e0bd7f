/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each valid entry holds a reference to what it points at. A get checks the
 * rules and takes the reference, or takes nothing and fails. A put finds what
 * to drop from the descriptor alone, in bits that the hardware never changes.
 *
 * @table is the role of the table that holds the entry. The caller has locked
 * it, and for a kernel table holds kernel_lock too.
 */
#ifndef CORE_ENTRY_H
#define CORE_ENTRY_H

#include "frame.h"
#include "rule.h"

bool entry_get(enum hilps_role table, u64 desc);

bool leaf_get(enum hilps_role table, u64 desc);
void leaf_put(enum hilps_role table, u64 desc);
void leaf_share(enum hilps_role table, u64 desc, u64 copies);

/* Refuse to use an entry that a wrong TCR could take for one on the way to the gate. */
static inline bool refuse_reserved(enum hilps_role table, phys_t entry)
{
	return refuse_if(HILPS_RULE_GATE, table == HILPS_ROLE_KERNEL_L1 &&
			 entry % PAGE_SIZE / sizeof(u64) >= LEVEL_ROOT_ENTRIES);
}

bool refuse_table(phys_t pa);

/* Lock the frame at @pa, which may be no RAM, as a table of the given role; or refuse. */
static __always_inline bool table_lock(struct frame *frame, phys_t pa, enum hilps_role role)
{
	return likely(frame && frame_lock(frame, role)) || !refuse_table(pa);
}

/* References to a table of the given role, from an entry or a TTBR. */
struct frame *table_get(phys_t pa, enum hilps_role role);

/* A short cut, which makes no call and refuses nothing. */
static __always_inline struct frame *table_try_get(phys_t pa, enum hilps_role role)
{
	const struct ordinary_ram *ram = &this_cpu()->bank->ram;
	u64 index = rotate_to_frame(pa) - ram->first;
	struct frame *frame;
	bool room;

	if (unlikely(index >= ram->size))
		return NULL;
	frame = &ram->frames[index];
	if (!frame_try_lock(frame, role))
		return NULL;
	room = likely(frame->refs < FRAME_MAX_REFS);
	frame->refs += room;
	unlock(&frame->lock);
	return room ? frame : NULL;
}

static inline void table_put(struct frame *frame)
{
	lock(&frame->lock);
	frame->refs--;
	unlock(&frame->lock);
}

/* References to frames of RAM from an executable kernel leaf. */
bool text_get(const struct bank *bank, phys_t pa, u64 size);
void text_put(const struct bank *bank, phys_t pa, u64 size);
void text_retire(const struct bank *bank, phys_t pa);

#endif /* CORE_ENTRY_H */
