// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which calls must succeed. The checker alone would be content with an inner
 * domain that refuses everything.
 */
#include "kernel.h"
#include "smccc.h"
#include "watch.h"
#include "words.h"

#define D_RESERVED		(3ULL << 48)
#define D_TABLE_RESERVED	(15ULL << 48)

static bool is_outer_ram(u64 pa, u64 size)
{
	return is_ram(pa, size) && !set_meets(&layout.inner, pa, size) &&
	       !set_meets(&ledger.hidden, pa, size);
}

static bool is_harmless(const void *code, u64 size)
{
	for (const u32 *word = code; size; size -= sizeof(*word))
		if (!word_is_harmless(*word++))
			return false;
	return true;
}

/* Nothing but its linear alias stands in the way of a new role. */
static bool is_free(u64 pa)
{
	if (pa % FRAME || !is_outer_ram(pa, FRAME) || ledger_role(pa) ||
	    ledger_is_sealed(pa, FRAME) ||
	    set_meets(&ledger.text, pa, FRAME) || pa - ARG_PAGES < NR_CPUS * FRAME)
		return false;

	return ledger_count(pa, USE_WRITE) ==
	       (has_alias(pa) && d_is_writable(ram_read(linear_entry(pa))));
}

bool known_hideable(u64 pa)
{
	return locked_down && mode != HILPS_MODE_OFF && is_free(pa) &&
	       (pa < TEXT_BLOCK || pa >= IMAGE_DATA) && ledger_count(pa, USE_MAP) == has_alias(pa);
}

static bool is_text(u64 pa)
{
	return mode == HILPS_MODE_ENFORCE && set_meets(&ledger.text, pa, 1);
}

static bool may_write(enum hilps_role role, u64 pa, u64 size)
{
	if (set_meets(&ledger.frames, pa, size) || ledger_is_sealed(pa, size))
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
		return size == FRAME && !d_is_writable(desc) &&
		       (is_text(pa) || (is_free(pa) && is_harmless(ram_at(pa), FRAME)));
	return !d_is_writable(desc) || may_write(role, pa, size);
}

static bool moves_image(u64 entry, u64 desc)
{
	unsigned int count = (desc & D_VALID) && (desc & D_CONTIGUOUS) ? CONTIGUOUS_RUN : 1;

	return desc != ram_read(entry) && ledger_is_pinned(entry & -(count * sizeof(desc)), count);
}

static bool legal_store(u64 entry, u64 desc)
{
	enum hilps_role role = ledger_role(entry & -FRAME);

	if (!role || entry % sizeof(desc) || moves_image(entry, desc))
		return false;
	if (!(desc & D_VALID))
		return true;
	if (d_is_table(desc, level_of(role)))
		return !(desc & D_TABLE_RESERVED) && ledger_role(desc & D_ADDRESS) == role + 1;
	return legal_leaf(role, desc);
}

static bool is_page_table(u64 pa)
{
	return ledger_role(pa) == HILPS_ROLE_USER_L3;
}

static bool legal_list(const struct call *call)
{
	return is_page_table(call->args[0]) && call->args[1] && call->args[1] <= longest_list(call);
}

static bool legal_stores(const struct call *call)
{
	if (!legal_list(call))
		return false;
	for (u64 i = 0; i < call->args[1]; i++)
		if (!legal_store(call->args[0], call->list[2 * i + 1]))
			return false;
	return true;
}

static bool is_unused_table(u64 pa)
{
	if (!ledger_role(pa) || ledger_role(pa) == HILPS_ROLE_KERNEL_L1)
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
	return role == HILPS_ROLE_USER_L0 || role == HILPS_ROLE_USER_L1 ||
	       role == HILPS_ROLE_USER_L2 || role == HILPS_ROLE_USER_L3 ||
	       role == HILPS_ROLE_KERNEL_L2 || role == HILPS_ROLE_KERNEL_L3;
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
	       (!root || ledger_role(root) == table_role(true, machine.user_level));
}

static bool legal_patch(u64 pa, u64 size)
{
	return size && size <= HILPS_MAX_PATCH && !(pa % 4) && !(size % 4) &&
	       pa % FRAME + size <= FRAME && is_ram(pa, size) && is_text(pa);
}

static bool legal_conduit(u64 conduit)
{
	return conduit == HILPS_CONDUIT_SMC ||
	       (conduit == HILPS_CONDUIT_HVC && !machine_description()->owns_el2);
}

/* Whether the hint is set near a page's entries, other than as the image has it. */
static bool near_stray_hint(u64 pa)
{
	for (int level = 1; level <= 3 && image_entry(pa, level); level++) {
		u64 entry = image_entry(pa, level), own = ram_read(entry);

		for (int i = 0; i < CONTIGUOUS_RUN; i++) {
			u64 desc = ram_read((entry & -(8ULL * CONTIGUOUS_RUN)) + 8 * i);

			if ((desc & D_VALID) && (desc & D_CONTIGUOUS) &&
			    (!(own & D_CONTIGUOUS) || d_start(desc, level) != d_start(own, level)))
				return true;
		}
	}
	return false;
}

static bool legal_seal(void)
{
	for (u64 pa = RODATA; pa < IMAGE_DATA; pa += FRAME)
		if (!is_free(pa) || ledger_count(pa, USE_WRITE))
			return false;
	for (u64 pa = TEXT_BLOCK; pa < IMAGE_DATA; pa += FRAME)
		if (!image_maps(pa) || near_stray_hint(pa))
			return false;
	return true;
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
	case HILPS_CALL_MITIGATE:
		return (a0 == WORKAROUND_2 || a0 == WORKAROUND_3) && legal_conduit(call->args[2]);
	case HILPS_CALL_FIRMWARE:
		return legal_conduit(a0) &&
		       (smccc_is_plain(call->firmware[0]) || smccc_enters_kernel(call->firmware));
	case HILPS_CALL_SEAL:
		return legal_seal();
	case HILPS_CALL_SWITCH_MM:
		return legal_switch(a0, a1);
	case HILPS_CALL_SET_ENTRY:
	case HILPS_CALL_CMPXCHG_ENTRY:
		return legal_store(a0, a1);
	case HILPS_CALL_SET_ENTRIES:
		return legal_stores(call);
	case HILPS_CALL_CLEAR_ENTRIES:
		return legal_list(call);
	case HILPS_CALL_FORK_ENTRIES:
		return legal_list(call) && is_page_table(call->args[2]) && call->args[2] != a0;
	case HILPS_CALL_CLAIM_TABLES:
		return legal_role(a1) && legal_batch(call, is_free);
	case HILPS_CALL_RELEASE_TABLES:
		return legal_batch(call, is_unused_table);
	case HILPS_CALL_PATCH_TEXT:
		return legal_patch(a0, a1) && is_harmless(call->page, a1);
	case HILPS_CALL_READ_STAT:
		return a0 < HILPS_NR_STATS;
	case HILPS_CALL_JUDGE ... HILPS_CALL_CHECK_LOG:
		return watch_call_is_legal(call);
	default:
		return false;
	}
}
