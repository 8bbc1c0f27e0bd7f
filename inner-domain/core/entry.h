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

bool entry_get(enum hilps_role table, u64 desc);

bool leaf_get(enum hilps_role table, u64 desc);
void leaf_put(enum hilps_role table, u64 desc);

/* References to a table of the given role, from an entry or a TTBR. */
bool table_get(phys_t pa, enum hilps_role role);
void table_put(phys_t pa, enum hilps_role role);

/* References to frames of RAM from an executable kernel leaf. */
bool text_get(const struct bank *bank, phys_t pa, u64 size);
void text_put(const struct bank *bank, phys_t pa, u64 size);
void text_retire(const struct bank *bank, phys_t pa);

#endif /* CORE_ENTRY_H */
