// SPDX-License-Identifier: GPL-2.0-only
/* The hypervisor's own tables, made before lock-down, and the guest's, made by calls after it. */
#include "hypervisor.h"

#define BLOCK		1ULL
#define TABLE		3ULL		/* at level 3, a page */
#define NO_EXECUTE	(1ULL << 54)

#define OWN		(1 << 10 | 3 << 8 | 1 << 6)
#define OWN_TEXT	(OWN | 1 << 7)
#define OWN_DEVICE	(OWN | 1 << 2 | NO_EXECUTE)

#define GUEST		(1 << 10 | 3 << 8 | 3 << 6)
#define GUEST_RAM	(GUEST | 0xf << 2)
#define GUEST_DEVICE	(GUEST | 1 << 2 | NO_EXECUTE)

#define span(level)	(1ULL << (39 - 9 * (level)))
#define index(va, level) ((va) / span(level) % HILPS_PAGE_WORDS)

_Static_assert(OWN_START / span(2) == (OWN_END - 1) / span(2), "it must lie in one 2 MiB block");

void map_self(u64 *root)
{
	static u64 devices[HILPS_PAGE_WORDS] __page_aligned;
	static u64 blocks[HILPS_PAGE_WORDS] __page_aligned;
	static u64 pages[HILPS_PAGE_WORDS] __page_aligned;

	root[index(UART, 1)] = (u64)devices | TABLE;
	devices[index(UART, 2)] = UART | OWN_DEVICE | BLOCK;

	root[index(OWN_START, 1)] = (u64)blocks | TABLE;
	blocks[index(OWN_START, 2)] = (u64)pages | TABLE;
	for (u64 pa = OWN_START; pa < (u64)image_end; pa += HILPS_PAGE)
		pages[index(pa, 3)] = pa | TABLE | (pa < (u64)rodata_end ? OWN_TEXT : OWN) |
				      (pa < (u64)rodata_start ? 0 : NO_EXECUTE);
}

/* Map flat all that a table spans from @start, but for our own memory. Returns the table. */
static u64 fill(unsigned int level, u64 start)
{
	static u64 tables[3][HILPS_PAGE_WORDS] __page_aligned;
	u64 *table = tables[level - 1];

	args[0][0] = (u64)table;
	if (!hilps_try(HILPS_CALL_CLAIM_TABLES, 1, HILPS_ROLE_USER_L0 + level))
		fatal();

	for (u64 pa = start; pa < start + span(level - 1) && pa < MACHINE_END; pa += span(level)) {
		u64 desc = pa | (pa < RAM_START ? GUEST_DEVICE : GUEST_RAM) |
			   (level == 3 ? TABLE : BLOCK);

		if (pa < OWN_END && pa + span(level) > OWN_START)
			desc = level == 3 ? 0 : fill(level + 1, pa) | TABLE;
		if (!hilps_try(HILPS_CALL_SET_ENTRY, (u64)&table[index(pa, level)], desc))
			fatal();
	}
	return (u64)table;
}

u64 map_guest(void)
{
	u64 root = fill(1, 0);

	asm volatile("dsb ishst" : : : "memory");
	return root;
}
