// SPDX-License-Identifier: GPL-2.0-only
/* From the loader's hand-over to lock-down. */
#include "calls.h"
#include "page.h"
#include "registers.h"
#include "role.h"
#include "rule.h"
#include "services.h"

struct hilps_boot boot __aligned(PAGE_SIZE);
enum phase phase;
bool checks_begun;

void domain_init(void)
{
	frames_init();
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		hw_cpu(i)->args = window(boot.arg_pages + i * PAGE_SIZE);
	watch_init();
}

/* A core that lost power still holds a reference to the root that it had. */
void domain_cpu_started(enum hilps_start start)
{
	struct cpu *cpu = this_cpu();

	/* The call that powered this core down never replied. */
	rule_settle(cpu);
	registers_drop_root();
	if (start == HILPS_START_RESUME)
		for (enum hilps_reg reg = 0; reg < ARRAY_SIZE(cpu->saved); reg++)
			hw_write_register(reg, cpu->saved[reg]);
	dma_resume();
}

enum visit { VISIT_FAILED, VISIT_NEXT, VISIT_DESCEND };

/* Visit the valid entries below one of the kernel's roots, in the order of their addresses. */
static bool walk(phys_t root, enum visit (*visit)(enum hilps_role table, u64 desc))
{
	enum hilps_role table = HILPS_ROLE_KERNEL_L1;
	phys_t at[LAST_LEVEL + 1];

	at[KERNEL_ROOT_LEVEL] = root;
	for (;;) {
		phys_t pa = at[role_level(table)];
		u64 desc = READ_ONCE(*(u64 *)window(pa));
		enum visit next = VISIT_NEXT;

		if (desc & DESC_VALID) {
			examine(pa, desc);
			next = refuse_reserved(table, pa) ? VISIT_FAILED : visit(table, desc);
		}
		if (next == VISIT_FAILED)
			return false;
		if (next == VISIT_DESCEND) {
			table = role_child(table);
			at[role_level(table)] = desc & DESC_ADDRESS;
			continue;
		}
		while (!((at[role_level(table)] += sizeof(desc)) & ~PAGE_MASK))
			if (table-- == HILPS_ROLE_KERNEL_L1)
				return true;
	}
}

/*
 * DATA -> @role, with its contents. Nothing is counted yet, so a writable alias
 * is only found, and refused, when the second walk reaches it.
 */
static bool adopt_table(phys_t pa, enum hilps_role role)
{
	struct frame *frame = frame_find(pa);
	struct role_change change;

	if (rule_hides(pa, PAGE_SIZE) || refuse_if(HILPS_RULE_TABLES, !frame))
		return false;
	if (frame->role == HILPS_ROLE_DATA && role_begin(&change, pa, role)) {
		role_unalias(&change);
		hw_flush_dcache(window(pa), PAGE_SIZE);
		role_commit(&change);
	}
	return !refuse_if(HILPS_RULE_TABLES, frame->role != role);
}

static enum visit visit_links(enum hilps_role table, u64 desc)
{
	if (!desc_is_table(desc, role_level(table)))
		return VISIT_NEXT;
	if (!adopt_table(desc & DESC_ADDRESS, role_child(table)))
		return VISIT_FAILED;
	return role_level(role_child(table)) < LAST_LEVEL ? VISIT_DESCEND : VISIT_NEXT;
}

/* Nearly all entries are here, so this has a loop of its own. */
static bool adopt_pages(phys_t table)
{
	const struct ordinary_ram ram = ordinary_ram();
	const u64 *entries = window(table);

	for (const u64 *entry = entries; entry < entries + TABLE_ENTRIES; entry++) {
		u64 desc = READ_ONCE(*entry);

		if (likely(page_try_get(&ram, desc, KERNEL_PAGE)) || !(desc & DESC_VALID))
			continue;
		examine(table + (entry - entries) * sizeof(desc), desc);
		if (!entry_get(HILPS_ROLE_KERNEL_L3, desc))
			return false;
	}
	return true;
}

/*
 * The linear map has the lowest addresses, so the aliases of text are counted
 * by the time that its executable leaves remove them. A table with several
 * parents is entered from the first.
 */
static enum visit visit_entries(enum hilps_role table, u64 desc)
{
	if (!entry_get(table, desc))
		return VISIT_FAILED;
	if (!desc_is_table(desc, role_level(table)) || frame_find(desc & DESC_ADDRESS)->refs > 1)
		return VISIT_NEXT;
	if (role_child(table) != HILPS_ROLE_KERNEL_L3)
		return VISIT_DESCEND;
	return adopt_pages(desc & DESC_ADDRESS) ? VISIT_NEXT : VISIT_FAILED;
}

/* A writer that never leaves keeps an argument page from taking on any role. */
static bool pin_arg_pages(void)
{
	for (unsigned int i = 0; i < boot.nr_cpus; i++) {
		u64 desc = (boot.arg_pages + i * PAGE_SIZE) | DESC_TABLE | DESC_PXN;

		if (!entry_get(HILPS_ROLE_KERNEL_L3, desc))
			return false;
	}
	return true;
}

static bool adopt_links(phys_t root)
{
	return adopt_table(root, HILPS_ROLE_KERNEL_L1) && walk(root, visit_links);
}

static bool adopt_entries(phys_t root)
{
	return table_get(root, HILPS_ROLE_KERNEL_L1) && walk(root, visit_entries);
}

static bool each_root(bool (*step)(phys_t root))
{
	for (unsigned int slot = 0; slot < HILPS_KERNEL_SLOTS; slot++)
		if (boot.kernel_roots[slot] && !step(boot.kernel_roots[slot]))
			return false;
	return true;
}

static bool adopt(void)
{
	if (!each_root(adopt_links))
		return false;

	phase = PHASE_ADOPTING;
	checks_begun = true;
	return pin_arg_pages() && each_root(adopt_entries);
}

/*
 * Tables that were claimed earlier, but that the kernel's roots do not lead
 * to, must be empty. If this fails the records are half built, and the kernel
 * must panic.
 */
u64 call_lock_down(u64 tcr, u64 bhb_loops, u64 a2)
{
	lock(&kernel_lock);
	if (!protecting() || adopt()) {
		registers_lock_down();
		hw_set_gate(tcr, bhb_loops);
	}
	phase = PHASE_LOCKED;
	checks_begun = protecting();
	hw_flush_tlbs();
	unlock(&kernel_lock);
	if (!(this_cpu()->status & HILPS_REFUSED))
		dma_lock_down();
	return 0;
}
