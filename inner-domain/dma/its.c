// SPDX-License-Identifier: GPL-2.0-only
/*
 * The GICv3's ITS. Its commands and its tables hold addresses, so the kernel can write none
 * of them. The queue and the ITTs lie in the guard's memory. The other tables are the
 * kernel's own, kept flat so that it has no use for them, and are hidden at lock-down.
 */
#include "dma.h"

#define CTLR		0x0
#define CTLR_ENABLED	BIT(0)
#define CTLR_QUIESCENT	BIT(31)
#define TYPER		0x8
#define TYPER_PTA	BIT(19)
#define CBASER		0x80
#define CWRITER		0x88
#define CREADR		0x90
#define QUEUE_OFFSET	GENMASK(19, 5)
#define BASER		0x100
#define NR_BASERS	8
#define BASE_VALID	BIT(63)
#define BASE_INDIRECT	BIT(62)
#define BASE_ADDRESS	GENMASK(51, 12)
#define BASE_PAGES	GENMASK(7, 0)

enum command {
	MOVI = 1, INT = 3, CLEAR, SYNC,
	MAPD = 8, MAPC, MAPTI, MAPI, INV, INVALL, MOVALL, DISCARD,
};

#define MAPPING_VALID	BIT(63)
#define ITT_ADDRESS	GENMASK(51, 8)
#define TARGET		GENMASK(51, 16)
#define QUEUE_SIZE	HILPS_GUARD_MEMORY

/* As at lock-down. An ITS that was off then stays off. */
static struct its {
	bool adopted;
	u64 tables[NR_BASERS];
} states[HILPS_MAX_IO_GUARDS];

static struct its *state_of(const struct hilps_guard *guard)
{
	return &states[guard - boot.guards];
}

static u64 own_queue(const struct hilps_guard *guard, u64 value)
{
	return (value & ~(BASE_ADDRESS | BASE_PAGES)) | guard->memory |
	       (QUEUE_SIZE / PAGE_SIZE - 1);
}

static bool is_off(const struct hilps_guard *guard)
{
	return (read32(guard, CTLR) & (CTLR_ENABLED | CTLR_QUIESCENT)) == CTLR_QUIESCENT;
}

/* After a loss of power, the registers may hold anything. */
static bool is_set_up(const struct hilps_guard *guard)
{
	u64 queue = read64(guard, CBASER);

	for (unsigned int i = 0; i < NR_BASERS; i++)
		if (read64(guard, BASER + i * sizeof(u64)) != state_of(guard)->tables[i])
			return false;
	return state_of(guard)->adopted && queue == own_queue(guard, queue);
}

bool check_its(const struct hilps_guard *guard, u64 offset, u64 value, unsigned int size)
{
	const u64 table = (offset - BASER) / sizeof(u64);

	if (offset == CBASER && size == sizeof(u64) && is_off(guard)) {
		write64(guard, CBASER, own_queue(guard, value));
		write64(guard, CWRITER, 0);
		return true;
	}
	if (table < NR_BASERS && size == sizeof(u64)) {
		if (checking() && value != state_of(guard)->tables[table])
			return false;
		value &= ~BASE_INDIRECT;
	} else if (checking() &&
		   (offset != CTLR || ((value & CTLR_ENABLED) && !is_set_up(guard)))) {
		return false;
	}
	hw_write_io(guard->registers + offset, value, size);
	return true;
}

/* Two may share a table. */
static bool hide_table(u64 base)
{
	const u64 page_size = PAGE_SIZE << 2 * field(base, 9, 8);
	const phys_t start = base & DESC_ADDRESS, size = ((base & BASE_PAGES) + 1) * page_size;

	for (phys_t pa = start; pa < start + size; pa += PAGE_SIZE)
		if (!frame_is_hidden(frame_find(pa)) && !frame_hide(pa, ROLE_DMA, 0))
			return false;
	return !(base & BASE_INDIRECT);
}

bool its_adopt(const struct hilps_guard *guard)
{
	struct its *its = state_of(guard);

	if (!(read32(guard, CTLR) & CTLR_ENABLED))
		return true;
	for (unsigned int i = 0; i < NR_BASERS; i++) {
		its->tables[i] = read64(guard, BASER + i * sizeof(u64));
		if ((its->tables[i] & BASE_VALID) && !hide_table(its->tables[i]))
			return false;
	}
	its->adopted = true;
	return is_set_up(guard);
}

/* Some name a redistributor by its address. */
static bool is_target(const struct hilps_guard *its, u64 word)
{
	for_each_guard(g)
		if (g->checker == HILPS_CHECKER_GICR && range_holds(&g->range, word & TARGET, 1))
			return true;
	return !(read64(its, TYPER) & TYPER_PTA);
}

static u64 itt_size(const struct hilps_guard *guard, const u64 *command)
{
	return (field(read64(guard, TYPER), 7, 4) + 1) << (field(command[1], 4, 0) + 1);
}

/* Those for virtual LPIs have addresses too, and nothing here needs them. */
static bool is_allowed(const struct hilps_guard *guard, const u64 *command)
{
	switch (field(command[0], 7, 0)) {
	case MAPD:
		return !(command[2] & MAPPING_VALID) ||
		       (itt_size(guard, command) <= HILPS_MAX_ITT &&
			(command[2] & ITT_ADDRESS) + itt_size(guard, command) <= HILPS_ITT_ARENA);
	case MAPC:
		return !(command[2] & MAPPING_VALID) || is_target(guard, command[2]);
	case SYNC:
		return is_target(guard, command[2]);
	case MOVALL:
		return is_target(guard, command[2]) && is_target(guard, command[3]);
	case MOVI:
	case INT:
	case CLEAR:
	case MAPTI ... INVALL:
	case DISCARD:
		return true;
	default:
		return false;
	}
}

/* If the kernel gives two devices one ITT, only its own interrupts suffer. */
static void place_itt(const struct hilps_guard *guard, u64 *command)
{
	const bool valid = command[2] & MAPPING_VALID;
	const phys_t itt = guard->memory + QUEUE_SIZE + (valid ? command[2] & ITT_ADDRESS : 0);

	command[2] = (command[2] & MAPPING_VALID) | itt;
	if (valid) {
		zero_words(window(itt), itt_size(guard, command) + sizeof(u64) - 1);
		hw_flush_dcache(window(itt), itt_size(guard, command));
	}
}

void its_command(const struct hilps_guard *guard)
{
	const u64 offset = read64(guard, CWRITER) & QUEUE_OFFSET & (QUEUE_SIZE - 1);
	const u64 next = (offset + HILPS_COMMAND_WORDS * sizeof(u64)) % QUEUE_SIZE;
	u64 command[HILPS_COMMAND_WORDS], *slot = window(guard->memory + offset);

	for (int i = 0; i < HILPS_COMMAND_WORDS; i++)
		command[i] = READ_ONCE(this_cpu()->args[i]);
	examine(command[2] & BASE_ADDRESS, command[0]);
	/* Half of one command and half of another could make a third. */
	if (refuse_if(HILPS_RULE_DMA, !is_allowed(guard, command)) ||
	    refuse_if(HILPS_RULE_CALL, next == (read64(guard, CREADR) & QUEUE_OFFSET)))
		return;

	if (field(command[0], 7, 0) == MAPD)
		place_itt(guard, command);
	for (int i = 0; i < HILPS_COMMAND_WORDS; i++)
		WRITE_ONCE(slot[i], command[i]);
	hw_flush_dcache(slot, sizeof(command));
	write64(guard, CWRITER, next);
}
