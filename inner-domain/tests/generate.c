// SPDX-License-Identifier: GPL-2.0-only
#include "generate.h"
#include "kernel.h"
#include "service.h"
#include "smccc.h"
#include "watch.h"
#include "words.h"

#define PICK(s, ...) ({						\
	const u64 __choices[] = { __VA_ARGS__ };		\
	__choices[below(s, COUNT(__choices))];			\
})

static u64 take(struct source *s, unsigned int bytes)
{
	u64 value = 0;

	for (; bytes && s->left; bytes--, s->left--)
		value = value << 8 | *s->bytes++;
	return value;
}

static unsigned int below(struct source *s, unsigned int limit)
{
	return take(s, limit > 64 ? 2 : 1) % limit;
}

static bool one_in(struct source *s, unsigned int n)
{
	return below(s, n) == n - 1;
}

static u64 garbage(struct source *s)
{
	u64 word = take(s, 8);

	return PICK(s, word, word & 0xff, word & D_ADDRESS, -(word & 0x1ff8), word << 32);
}

static u64 near_miss(struct source *s, u64 value)
{
	u64 bit = 1ULL << below(s, 64);

	return one_in(s, 2) ? value ^ bit : value + PICK(s, 1, -1, 4, 8, FRAME, -FRAME, MIRROR);
}

static u64 landmark(struct source *s)
{
	return PICK(s, INNER_START - FRAME, INNER_START, EMPTY_ROOT, GATE_START, GATE_END - FRAME,
		    RECORDS, INNER_END - FRAME, INNER_END, LOW_RAM - FRAME, LOW_RAM,
		    LOW_RAM_END - FRAME, LOW_RAM_END, TINY_RAM, TINY_RAM_END, HIGH_RAM,
		    HIGH_RAM_END - FRAME, UART, PCI_WINDOW, HIGH_DEVICE, POOL(0) | MIRROR,
		    ARG_PAGES, KERNEL_ROOT, LINEAR_ROOT, TEXT_BLOCK, TEXT_RUN, TEXT_PAGES, RODATA,
		    IMAGE_DATA - FRAME, IMAGE_DATA, 0);
}

static u64 any_frame(struct source *s)
{
	if (one_in(s, 5))
		return landmark(s);
	return one_in(s, 8) ? FAR_POOL(below(s, FAR_POOL_FRAMES)) : POOL(below(s, POOL_FRAMES));
}

/* Mostly spare the boot tables, or the linear map would soon be gone. */
static struct table any_table(struct source *s)
{
	struct table table = { KERNEL_ROOT, HILPS_ROLE_KERNEL_L1 };

	for (int tries = 0; tries < 3 && ledger.nr_tables; tries++) {
		table = ledger.tables[below(s, ledger.nr_tables)];
		if (table.pa >= VMALLOC_TABLE)
			break;
	}
	return table;
}

static u64 table_in_role(struct source *s, enum hilps_role role)
{
	unsigned int first = take(s, 1);

	for (unsigned int i = 0; i < ledger.nr_tables; i++)
		if (ledger.tables[(first + i) % ledger.nr_tables].role == role)
			return ledger.tables[(first + i) % ledger.nr_tables].pa;
	return any_frame(s);
}

/* Few slots are used, so that tables empty again by chance. */
static u64 any_entry(struct source *s)
{
	u64 entry = one_in(s, 16) ? linear_entry(any_frame(s)) : 0;
	u64 table = one_in(s, 32) ? any_frame(s) : any_table(s).pa;

	/* Before the seal, this would mostly keep the seal from ever succeeding. */
	if (one_in(s, ledger.sealed ? 32 : 1024))
		entry = image_entry(PICK(s, TEXT_BLOCK, TEXT_PAGES, RODATA, IMAGE_DATA), 3);
	if (table == KERNEL_ROOT || table == LINEAR_ROOT)
		return slot_of(table, 1 + below(s, 3));
	return entry ?: slot_of(table, PICK(s, 1, 1, 1, 1, 1, 2, SLOTS - 1));
}

static u64 any_leaf(struct source *s, enum hilps_role role)
{
	u64 pa = any_frame(s) & -slot_size(level_of(role));
	u64 bits = is_user(role) ? PICK(s, USER_RO, USER_RW, USER_RO & ~D_RDONLY) :
				   PICK(s, KERNEL_RO, KERNEL_RW, KERNEL_DIRTY, KERNEL_EXEC);

	if (one_in(s, 3))
		bits ^= PICK(s, D_CONTIGUOUS, D_CONTIGUOUS, D_DBM, D_RDONLY, D_PXN, D_NG, D_AF);
	return level_of(role) == 3 ? page(pa, bits) : block(pa, bits);
}

static u64 any_descriptor(struct source *s, u64 entry)
{
	enum hilps_role role = ledger_role(entry & -FRAME) ?: HILPS_ROLE_KERNEL_L3;

	if (one_in(s, 3))
		return one_in(s, 8) ? take(s, 8) & ~D_VALID : 0;
	if (level_of(role) < 3 && one_in(s, 2))
		return link_to(one_in(s, 6) ? any_table(s).pa : table_in_role(s, role + 1));
	return any_leaf(s, role);
}

static void decode_store(struct source *s, struct call *call)
{
	u64 entry = any_entry(s);

	call->args[0] = entry;
	call->args[1] = any_descriptor(s, entry);
	if (is_ram(entry, sizeof(u64)))
		call->args[2] = ram_read(entry) ^ (one_in(s, 4) ? D_AF : 0);
}

static u64 any_page_table(struct source *s)
{
	return one_in(s, 8) ? any_table(s).pa : table_in_role(s, HILPS_ROLE_USER_L3);
}

/* A long list repeats its first few words, which spares the input. */
static void decode_list(struct source *s, struct call *call)
{
	bool stores = call->nr == HILPS_CALL_SET_ENTRIES;
	u64 noise = take(s, 8) & ~(FRAME - sizeof(u64));
	unsigned int words = 0;

	call->args[0] = any_page_table(s);
	call->args[1] = PICK(s, 1, 1, 2, 2, 3, longest_list(call));
	call->args[2] = any_page_table(s);
	for (int i = 0; i < 3; i++) {
		call->list[words++] = noise | slot_of(0, PICK(s, 1, 1, 2, SLOTS - 1));
		if (stores)
			call->list[words++] = one_in(s, 4) ? 0 : any_leaf(s, HILPS_ROLE_USER_L3);
	}
	for (size_t i = words; i < COUNT(call->list); i++)
		call->list[i] = call->list[i - words];
}

static void decode_batch(struct source *s, struct call *call)
{
	bool claim = call->nr == HILPS_CALL_CLAIM_TABLES;

	call->args[0] = one_in(s, 4) ? PICK(s, 2, 2, 2, 3, 4, HILPS_MAX_BATCH) : 1;
	call->args[1] = PICK(s, HILPS_ROLE_USER_L0, HILPS_ROLE_USER_L1, HILPS_ROLE_USER_L2,
			     HILPS_ROLE_USER_L3, HILPS_ROLE_KERNEL_L2, HILPS_ROLE_KERNEL_L3);
	for (u64 i = 0; i < call->args[0]; i++) {
		call->page[i] = claim || one_in(s, 16) ? any_frame(s) : any_table(s).pa;
		if (one_in(s, 32))
			call->page[i] = one_in(s, 2) ? call->page[0] : near_miss(s, call->page[i]);
	}
}

static void decode_switch(struct source *s, struct call *call)
{
	enum hilps_role root = table_role(true, machine.user_level);

	if (!one_in(s, 3))
		call->args[0] = one_in(s, 6) ? any_frame(s) : table_in_role(s, root);
	call->args[1] = PICK(s, 0, 2, 3, 0xff, 0xffff, HILPS_INNER_ASID, 0x100 | HILPS_INNER_ASID);
}

static void decode_register(struct source *s, struct call *call)
{
	u64 reg = one_in(s, 2) ? HILPS_REG_SCTLR : below(s, HILPS_NR_REGS);
	u64 value = machine.cpus[call->cpu].regs[reg];

	if (reg == HILPS_REG_VBAR)
		value = HILPS_VECTORS(below(s, HILPS_NR_VECTORS + 1));
	else if (one_in(s, 2))
		value ^= 1ULL << below(s, 64);
	else if (reg == HILPS_REG_SCTLR)
		value ^= take(s, 8) & SCTLR_PER_TASK;
	call->args[0] = reg;
	call->args[1] = value;
}

static u32 any_word(struct source *s)
{
	u32 system = 0xd4000000 | take(s, 4) % (1 << 25);

	return PICK(s, system, WORD_NOP, WORD_SMC, WORD_HVC, WORD_MSR_TCR, WORD_MSR_TTBR1,
		    WORD_DC_ISW, WORD_MSR_IMPDEF);
}

static void decode_patch(struct source *s, struct call *call)
{
	u64 frame = one_in(s, 2) ? any_frame(s) : PICK(s, TEXT_BLOCK, TEXT_RUN, TEXT_PAGES);
	u64 word = take(s, 8);

	call->args[0] = frame + PICK(s, 0, 4, 60, FRAME - HILPS_MAX_PATCH, FRAME - 4);
	call->args[1] = PICK(s, 4, 4, 8, 64, HILPS_MAX_PATCH);
	for (size_t i = 0; i < COUNT(call->page); i++)
		call->page[i] = word + i;
	if (one_in(s, 3))
		((u32 *)call->page)[PICK(s, 0, 1, 2, call->args[1] / 4 - 1)] = any_word(s);
}

static u64 any_conduit(struct source *s)
{
	return one_in(s, 4) ? HILPS_CONDUIT_HVC : HILPS_CONDUIT_SMC;
}

static void decode_firmware(struct source *s, struct call *call)
{
	u64 id = PICK(s, CPU_ON, CPU_SUSPEND, SYSTEM_SUSPEND, PSCI_32 + below(s, 64),
		      PSCI_64 + below(s, 64), WORKAROUND_2, VENDOR_CALLS, VENDOR_CALLS_END - 1,
		      CARELESS_CALLS, CARELESS_CALLS_END - 1, take(s, 4));
	u64 filler = take(s, 8);

	call->args[0] = any_conduit(s);
	call->firmware[0] = one_in(s, 4) ? near_miss(s, id) : id;
	for (int i = 1; i < HILPS_FIRMWARE_REGS; i++)
		call->firmware[i] = filler + i;
	for (int i = 1; i < 3; i++)
		call->firmware[i] = PICK(s, KERNEL_START, KERNEL_RESUME, 0, FIRMWARE_ENTRY, filler);
}

static void decode_mitigation(struct source *s, struct call *call)
{
	call->args[0] = PICK(s, WORKAROUND_2, WORKAROUND_3, WORKAROUND_3, CPU_ON);
	call->args[1] = take(s, 1);
	call->args[2] = any_conduit(s);
}

static void decode_index(struct source *s, struct call *call)
{
	call->args[0] = below(s, HILPS_NR_STATS + 1);
}

static const struct {
	unsigned int weight;
	void (*decode)(struct source *s, struct call *call);
} kinds[HILPS_NR_CALLS] = {
	[HILPS_CALL_NULL]		= { 1, decode_index },
	[HILPS_CALL_STOP]		= { 1, decode_index },
	[HILPS_CALL_SET_REGISTER]	= { 6, decode_register },
	[HILPS_CALL_MITIGATE]		= { 1, decode_mitigation },
	[HILPS_CALL_FIRMWARE]		= { 6, decode_firmware },
	[HILPS_CALL_SWITCH_MM]		= { 10, decode_switch },
	[HILPS_CALL_SET_ENTRY]		= { 60, decode_store },
	[HILPS_CALL_CMPXCHG_ENTRY]	= { 15, decode_store },
	[HILPS_CALL_SET_ENTRIES]	= { 8, decode_list },
	[HILPS_CALL_CLEAR_ENTRIES]	= { 6, decode_list },
	[HILPS_CALL_FORK_ENTRIES]	= { 6, decode_list },
	[HILPS_CALL_CLAIM_TABLES]	= { 12, decode_batch },
	[HILPS_CALL_RELEASE_TABLES]	= { 15, decode_batch },
	[HILPS_CALL_PATCH_TEXT]		= { 6, decode_patch },
	[HILPS_CALL_SEAL]		= { 1, decode_index },
	[HILPS_CALL_READ_STAT]		= { 1, decode_index },
	[HILPS_CALL_JUDGE]		= { 2, decode_watch },
	[HILPS_CALL_TELL]		= { 4, decode_watch },
	[HILPS_CALL_READ_LOG]		= { 2, decode_watch },
	[HILPS_CALL_CHECK_LOG]		= { 1, decode_watch },
	[HILPS_CALL_LOCK_DOWN]		= { 1, decode_index },
	[HILPS_CALL_TAKE_KEY]		= { 1, decode_index },
};

static unsigned int any_kind(struct source *s)
{
	unsigned int total = 0, nr, lot;

	for (nr = 0; nr < HILPS_NR_CALLS; nr++)
		total += kinds[nr].weight;
	lot = below(s, total);
	for (nr = 0; lot >= kinds[nr].weight; nr++)
		lot -= kinds[nr].weight;
	return nr;
}

void decode_machine(struct source *s)
{
	machine.asid_mask = one_in(s, 2) ? 0xff : 0xffff;
	machine_description()->owns_el2 = one_in(s, 2);
	machine_set_user_level(one_in(s, 2));
}

void decode_call(struct source *s, struct call *call)
{
	u64 *arg = &call->args[below(s, 3)];

	*call = (struct call){ .cpu = below(s, NR_CPUS) };
	call->nr = any_kind(s);
	kinds[call->nr].decode(s, call);

	if (one_in(s, 10))
		*arg = near_miss(s, *arg);
	if (one_in(s, 40))
		*arg = garbage(s);
	if (one_in(s, 100))
		call->nr = one_in(s, 2) ? garbage(s) : near_miss(s, call->nr);
	/* They have testers of their own. Without them there is no thread to run, or copy from. */
	if (call->nr >= HILPS_CALL_PROTECT && call->nr <= HILPS_CALL_IO)
		call->nr = HILPS_NR_CALLS;
}

/* The core that last called the firmware loses power, if it asked to. */
static void resume(void)
{
	const u64 *regs = machine.firmware.regs;
	int entry = smccc_entry_register(regs[0]);

	if ((regs[0] == CPU_SUSPEND || regs[0] == SYSTEM_SUSPEND) && mode == HILPS_MODE_ENFORCE)
		machine_restart_cpu(machine.firmware.cpu, regs[entry + 1]);
}

/* A service takes a frame, or gives one back. Meanwhile the kernel may rewrite its alias. */
static void decode_hiding(struct source *s)
{
	unsigned int i = below(s, MAX_HIDDEN);
	u64 pa = i < ledger.nr_secrets ? ledger.secrets[i].pa : any_frame(s);

	if (i >= ledger.nr_secrets) {
		checked_hide(one_in(s, 16) ? near_miss(s, pa) : pa,
			     PICK(s, FIRST_HIDDEN_ROLE, FIRST_HIDDEN_ROLE + 7, 0xff),
			     take(s, 8) & D_ADDRESS);
	} else if (linear_entry(pa) && one_in(s, 4)) {
		checked_call(&CALL(SET_ENTRY, linear_entry(pa), take(s, 8) & ~D_VALID));
	} else {
		checked_reveal(pa);
	}
}

void decode_event(struct source *s)
{
	if (one_in(s, 8)) {
		u64 entry = any_entry(s);
		enum hilps_role role = ledger_role(entry & -FRAME);

		if (role && d_is_leaf(ram_read(entry), level_of(role)))
			machine_touch(entry);
	}
	if (one_in(s, 16)) {
		u64 pa = any_frame(s);

		pa += PICK(s, 8, 12, FRAME - 4, FRAME - 4);
		machine_store(pa, one_in(s, 4) ? any_word(s) : WORD_NOP);
	}
	if (one_in(s, 16))
		decode_hiding(s);
	if (one_in(s, 50))
		resume();
	if (one_in(s, 500))
		machine_restart_cpu(below(s, NR_CPUS), HILPS_START_COLD);
}
