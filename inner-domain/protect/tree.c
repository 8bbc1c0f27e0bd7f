// SPDX-License-Identifier: GPL-2.0-only
/* Trees in the shape of page tables, with a word for each page below user_limit(). */
#include "private.h"

/* The entry for @va at the last level, or the empty one above it that ends the walk. */
static __always_inline u64 *descend(phys_t root, u64 va, unsigned int *level)
{
	u64 *entry, desc = root;

	for (*level = role_level(boot.user_root_role); ; ++*level) {
		entry = window(desc_entry(desc, *level, va));
		desc = *entry;
		if (*level == LAST_LEVEL || !desc)
			return entry;
	}
}

u64 *tree_find(phys_t root, u64 va)
{
	unsigned int level;
	u64 *entry = descend(root, va, &level);

	return level == LAST_LEVEL ? entry : NULL;
}

/* NULL if the spare frames run out. */
u64 *tree_make(phys_t root, u64 va)
{
	for (;;) {
		unsigned int level;
		u64 *entry = descend(root, va, &level);

		if (level == LAST_LEVEL)
			return entry;
		if (!records_spare(1))
			return NULL;
		WRITE_ONCE(*entry, address_of(record_alloc(ROLE_RECORDS)) | DESC_TABLE);
	}
}

/* The entry for @va if it is in use. Else NULL, and @va passes some that are not. */
u64 *tree_next(phys_t root, u64 *va, u64 end)
{
	unsigned int level;
	u64 *entry = descend(root, *va, &level), size = BIT(level_shift(level)), next = *va;

	if (*entry)
		return entry;
	do {
		next = (next | (size - 1)) + 1;
		entry++;
	} while (next < end && (u64)entry % PAGE_SIZE && !*entry);
	*va = next < end ? next : end;
	return NULL;
}

/* Free one table that has none below it. Returns false if only the root is left. */
bool tree_prune(phys_t root)
{
	u64 *link = NULL, *table = window(root);

	for (unsigned int level = role_level(boot.user_root_role); level < LAST_LEVEL; level++) {
		unsigned int i = 0;

		while (i < TABLE_ENTRIES && !table[i])
			i++;
		if (i == TABLE_ENTRIES)
			break;
		link = &table[i];
		table = window(*link & DESC_ADDRESS);
	}

	if (link) {
		*link = 0;
		record_free(table);
	}
	return link;
}
