// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turn the kernel's stores to table entries into calls. A refused store is
 * logged and dropped: Linux has no way to fail one.
 */
#include "internal.h"

#include <linux/export.h>
#include <linux/sched/task_stack.h>

/* Splitting a huge page fills its new table by way of a PMD on the stack. */
static __always_inline bool is_live(const u64 *entry)
{
	return hilps_installed() && !object_is_on_stack(entry);
}

/*
 * A process may ask for PROT_EXEC on anything that a driver maps. A refusal would
 * have it fault for ever, so give it the memory without that right.
 */
static __always_inline u64 without_device_exec(u64 desc)
{
	if (unlikely((desc & (PTE_VALID | PTE_SPECIAL | PTE_UXN)) == (PTE_VALID | PTE_SPECIAL)) &&
	    !pfn_is_map_memory(pte_pfn(__pte(desc))))
		desc |= PTE_UXN;
	return desc;
}

u64 pgtable_xchg(u64 *entry, u64 desc)
{
	if (!is_live(entry))
		return xchg_relaxed(entry, desc);

	desc = without_device_exec(desc);
	return hilps_call(HILPS_CALL_SET_ENTRY, __virt_to_phys_nodebug(entry), desc, 0).result;
}
EXPORT_SYMBOL(pgtable_xchg);

u64 pgtable_cmpxchg(u64 *entry, u64 old, u64 desc)
{
	struct hilps_reply reply;

	if (!is_live(entry))
		return cmpxchg_relaxed(entry, old, desc);

	reply = hilps_call(HILPS_CALL_CMPXCHG_ENTRY, __virt_to_phys_nodebug(entry), desc, old);
	/* The caller would retry for ever. */
	return hilps_refused(reply) ? old : reply.result;
}
EXPORT_SYMBOL(pgtable_cmpxchg);
