/* SPDX-License-Identifier: GPL-2.0-only */
/* The roles that frames must have, going by the calls that have succeeded. */
#ifndef TESTS_LEDGER_H
#define TESTS_LEDGER_H

#include "machine.h"

#define MAX_TABLES	256
#define MAX_PINS	1024
#define MAX_HIDDEN	4

struct table {
	u64 pa;
	enum hilps_role role;
};

struct secret {
	u64 pa;
	u8 contents[FRAME];
};

struct ledger {
	unsigned int nr_tables;
	struct table tables[MAX_TABLES];
	struct frameset frames;		/* of those tables */
	struct frameset text;		/* in audit mode, a superset */
	bool sealed;
	u8 rodata[IMAGE_DATA - RODATA];	/* as it was sealed */
	unsigned int nr_pins;
	u64 pins[MAX_PINS];		/* the entries that then led to the image */
	unsigned int nr_secrets;
	struct secret secrets[MAX_HIDDEN];
	struct frameset hidden;		/* their frames */
};

extern struct ledger ledger;

void ledger_add(u64 pa, enum hilps_role role);
void ledger_remove(u64 pa);
/* A table's role, or HILPS_ROLE_DATA for any other address. */
enum hilps_role ledger_role(u64 pa);

/* A hidden frame must keep the contents that it has now. */
void ledger_hide(u64 pa);
void ledger_reveal(u64 pa);

void ledger_pin(u64 entry);
/* Whether any of @count entries from @entry on is pinned. */
bool ledger_is_pinned(u64 entry, unsigned int count);

static inline bool ledger_is_sealed(u64 pa, u64 size)
{
	return ledger.sealed && pa < IMAGE_DATA && pa + size > RODATA;
}

enum use { USE_LINK = 1, USE_WRITE = 2, USE_EXEC = 4, USE_MAP = 8 };

/* How many entries, in tables linked or not, use the frame at @pa in that way. */
unsigned int ledger_count(u64 pa, enum use use);

static inline enum hilps_role table_role(bool user, int level)
{
	return (user ? HILPS_ROLE_USER_L1 : HILPS_ROLE_KERNEL_L1) + level - 1;
}

static inline bool is_user(enum hilps_role role)
{
	return role < HILPS_ROLE_KERNEL_L1;
}

static inline int level_of(enum hilps_role role)
{
	return role - table_role(is_user(role), 1) + 1;
}

#endif /* TESTS_LEDGER_H */
