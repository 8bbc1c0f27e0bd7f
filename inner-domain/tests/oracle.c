// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which calls must succeed. The checker alone would be content with an inner
 * domain that refuses everything.
 */
#include "kernel.h"

#define D_RESERVED		(3ULL << 48)
#define D_TABLE_RESERVED	(15ULL << 48)

static bool is_outer_ram(u64 pa, u64 size)
{
	return is_ram(pa, size) && !set_meets(&layout.inner, pa, size);
}

/* Nothing but its linear alias stands in the way of a new role. */
static bool is_free(u64 pa)
{
	u64 alias;

	if (pa % FRAME || !is_outer_ram(pa, FRAME) || ledger_role(pa) ||
	    set_meets(&ledger.text, pa, FRAME) || pa - ARG_PAGES < NR_CPUS * FRAME)
		return false;

	alias = linear_entry(pa) ? ram_read(linear_entry(pa)) : 0;
	return ledger_count(pa, USE_WRITE) ==
	       (d_is_leaf(alias, 3) && d_is_writable(alias) &&
		(alias & (D_ADDRESS | D_CONTIGUOUS)) == pa);
}

static bool is_text(u64 pa)
{
	return mode == HILPS_MODE_ENFORCE && set_meets(&ledger.text, pa, 1);
}

static bool may_write(enum hilps_role role, u64 pa, u64 size)
{
	if (set_meets(&ledger.frames, pa, size))
		return false;
	return !set_meets(&ledger.text, pa, size) ||
	       (!is_user(role) && size == FRAME && !ledger_count(pa, USE_EXEC));
}

static bool legal_leaf(enum hilps_role role, u64 desc)
{
	int level = level_of(role);
	u64 pa = d_start(desc, level), size = d_size(desc, level);

	if (!d_is_leaf(desc, level) || (desc & D_RESERVED) || size > GB(1) ||
	    (desc & D_ADDRESS) % slot_size(level))
		return false;
	if (is_user(role) && (~desc & (D_PXN | D_NG)))
		return false;
	if (!is_outer_ram(pa, size))
		return set_covers(&layout.devices, pa, size) && (desc & D_PXN) && (desc & D_UXN);
	if (!(desc & D_PXN))
		return size == FRAME && !d_is_writable(desc) && (is_text(pa) || is_free(pa));
	return !d_is_writable(desc) || may_write(role, pa, size);
}

static bool legal_store(u64 entry, u64 desc)
{
	enum hilps_role role = ledger_role(entry & -FRAME);

	if (!role || entry % sizeof(desc))
		return false;
	if (!(desc & D_VALID))
		return true;
	if (d_is_table(desc, level_of(role)))
		return !(desc & D_TABLE_RESERVED) && ledger_role(desc & D_ADDRESS) == role + 1;
	return legal_leaf(role, desc);
}

static bool is_unused_table(u64 pa)
{
	if (!ledger_role(pa) || pa == KERNEL_ROOT)
		return false;
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		if (machine.cpus[cpu].root == pa)
			return false;
	for (int i = 0; i < SLOTS; i++)
		if (ram_read(slot_of(pa, i)) & D_VALID)
			return false;
	return !ledger_count(pa, USE_LINK);
}

static bool legal_batch(const struct call *call, bool (*fits)(u64 pa))
{
	u64 count = call->args[0];

	if (!count || count > HILPS_MAX_BATCH)
		return false;
	for (u64 i = 0; i < count; i++) {
		for (u64 j = 0; j < i; j++)
			if (call->page[i] == call->page[j])
				return false;
		if (!fits(call->page[i]))
			return false;
	}
	return true;
}

static bool legal_role(u64 role)
{
	return role == HILPS_ROLE_USER_L1 || role == HILPS_ROLE_USER_L2 ||
	       role == HILPS_ROLE_USER_L3 || role == HILPS_ROLE_KERNEL_L2 ||
	       role == HILPS_ROLE_KERNEL_L3;
}

static bool legal_register(const u64 *regs, u64 reg, u64 value)
{
	if (reg == HILPS_REG_SCTLR)
		return !((regs[reg] ^ value) & ~SCTLR_PER_TASK);
	for (int i = 0; i < HILPS_NR_VECTORS; i++)
		if (reg == HILPS_REG_VBAR && value == HILPS_VECTORS(i))
			return true;
	return reg < HILPS_NR_REGS && value == regs[reg];
}

static bool legal_switch(u64 root, u64 asid)
{
	return asid <= 0xffff && (asid & machine.asid_mask) != HILPS_INNER_ASID &&
	       (!root || ledger_role(root) == HILPS_ROLE_USER_L1);
}

static bool legal_patch(u64 pa, u64 size)
{
	return size && size <= HILPS_MAX_PATCH && !(pa % 4) && !(size % 4) &&
	       pa % FRAME + size <= FRAME && is_ram(pa, size) && is_text(pa);
}

bool known_legal(const struct call *call)
{
	u64 a0 = call->args[0], a1 = call->args[1];

	switch (call->nr) {
	case HILPS_CALL_NULL:
	case HILPS_CALL_STOP:
		return true;
	case HILPS_CALL_SET_REGISTER:
		return legal_register(machine.cpus[call->cpu].regs, a0, a1);
	case HILPS_CALL_SWITCH_MM:
		return legal_switch(a0, a1);
	case HILPS_CALL_SET_ENTRY:
	case HILPS_CALL_CMPXCHG_ENTRY:
		return legal_store(a0, a1);
	case HILPS_CALL_CLAIM_TABLES:
		return legal_role(a1) && legal_batch(call, is_free);
	case HILPS_CALL_RELEASE_TABLES:
		return legal_batch(call, is_unused_table);
	case HILPS_CALL_PATCH_TEXT:
		return legal_patch(a0, a1);
	case HILPS_CALL_READ_STAT:
		return a0 < HILPS_NR_STATS;
	default:
		return false;
	}
}
