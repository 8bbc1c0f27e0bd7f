/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Changes of role, under kernel_lock. A data frame takes another role by:
 *
 *   role_begin()	no new writable leaf can reach it
 *   role_unalias()	nor can the linear map, or a device
 *   role_flush()	nor can any TLB: only now are its contents stable
 *   role_commit()
 *
 * role_cancel() undoes any of the first three, but for the devices' loss. The
 * way back is role_flush() once nothing uses the frame, and then role_drop().
 */
#ifndef CORE_ROLE_H
#define CORE_ROLE_H

#include "descriptor.h"
#include "frame.h"

struct role_change {
	const struct bank *bank;
	phys_t pa;
	enum hilps_role role;
	u64 *alias;		/* its writable entry in the linear map, or NULL */
	u64 alias_desc;
};

/* The last-level entry at the linear map's address for @pa, whatever it holds; or NULL. */
static inline u64 *linear_entry(phys_t pa)
{
	u64 va = pa + boot.linear_offset;
	u64 desc = kernel_root(va);

	for (unsigned int level = KERNEL_ROOT_LEVEL; level < LAST_LEVEL; level++) {
		desc = READ_ONCE(*(u64 *)window(desc_entry(desc, level, va)));
		if ((desc & DESC_TYPE) != DESC_TABLE)
			return NULL;
	}
	return window(desc_entry(desc, LAST_LEVEL, va));
}

u64 *linear_alias(phys_t pa);

bool role_begin(struct role_change *change, phys_t pa, enum hilps_role role);
void role_unalias(const struct role_change *change);
void role_flush(void);
void role_commit(const struct role_change *change);
void role_cancel(const struct role_change *change);

void role_drop(phys_t pa, enum hilps_role role);
void role_restore_alias(phys_t pa);

#endif /* CORE_ROLE_H */
