// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turn the kernel's stores to table entries into calls. A refused store is
 * logged and dropped: Linux has no way to fail one. One that would change
 * nothing needs no call.
 */
#include "internal.h"

#include <linux/export.h>
#include <linux/sched/task_stack.h>

/* The part of the linear map in which any entry is in a table. */
static struct {
	u64 size;
	phys_addr_t start;
} tables __ro_after_init __aligned(16);

void __init hilps_route_stores(void)
{
	if (IS_ENABLED(CONFIG_VMAP_STACK))
		tables = (typeof(tables)){ PAGE_END - PAGE_OFFSET, PHYS_OFFSET };
}

static __always_inline u64 linear_offset(const u64 *entry)
{
	return (u64)__tag_reset(entry) - PAGE_OFFSET;
}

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

static __always_inline void count_store(struct page *table, u64 old, u64 desc)
{
	if (!old && desc)
		hilps_table_filled(table, 1);
	else if (old && !desc)
		hilps_table_filled(table, -1);
}

/* A macro, so that @caller is only worked out for a refusal. */
#define xchg_at(pa, desc, table, caller) ({						\
	struct hilps_reply __reply = hilps_call_from(caller, HILPS_CALL_SET_ENTRY, pa, desc, 0); \
											\
	if (!hilps_refused(__reply))							\
		count_store(table, __reply.result, desc);				\
	__reply.result;									\
})

static noinline u64 xchg_any(u64 *entry, u64 desc, unsigned long caller)
{
	phys_addr_t pa;

	if (!is_live(entry))
		return xchg_relaxed(entry, desc);
	pa = __virt_to_phys_nodebug(entry);
	desc = without_device_exec(desc);
	return xchg_at(pa, desc, phys_to_page(pa), caller);
}

u64 pgtable_xchg(u64 *entry, u64 desc)
{
	u64 offset = linear_offset(entry);

	/* Boot makes the whole linear map before there is anyone to call. */
	if (unlikely(offset >= tables.size || (desc & PTE_SPECIAL)))
		return hilps_installed() ? xchg_any(entry, desc, HILPS_CALLER) :
					   xchg_relaxed(entry, desc);
	if (READ_ONCE(*entry) == desc)
		return desc;
	return xchg_at(tables.start + offset, desc, virt_to_page(entry), HILPS_CALLER);
}
EXPORT_SYMBOL(pgtable_xchg);

u64 pgtable_cmpxchg(u64 *entry, u64 old, u64 desc)
{
	u64 offset = linear_offset(entry);
	phys_addr_t pa = tables.start + offset;
	struct hilps_reply reply;

	if (desc == old)
		return READ_ONCE(*entry);
	if (unlikely(offset >= tables.size)) {
		if (!is_live(entry))
			return cmpxchg_relaxed(entry, old, desc);
		pa = __virt_to_phys_nodebug(entry);
	}

	reply = hilps_call(HILPS_CALL_CMPXCHG_ENTRY, pa, desc, old);
	/* The caller would retry for ever. */
	return hilps_refused(reply) ? old : reply.result;
}
EXPORT_SYMBOL(pgtable_cmpxchg);
