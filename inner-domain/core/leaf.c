// SPDX-License-Identifier: GPL-2.0-only
/* What a page or a block may map. */
#include "descriptor.h"
#include "entry.h"
#include "rule.h"

/* All that a TLB may reach through one descriptor. */
struct leaf {
	phys_t pa;
	u64 size;
	enum span_size span;
	bool writable;
	bool executable;	/* by the kernel, through a kernel table */
};

/* The contiguous hint lets a TLB use one entry for its whole aligned group. */
static __always_inline struct leaf leaf_decode(enum hilps_role table, u64 desc)
{
	enum span_size span = 2 * (LAST_LEVEL - role_level(table)) + !!(desc & DESC_CONT);
	u64 size = BIT(span_shift(span));

	return (struct leaf){
		.pa = desc & DESC_ADDRESS & ~(size - 1),
		.size = size,
		.span = span,
		.writable = desc_is_writable(role_is_stage2(table) ? desc ^ DESC_RDONLY : desc),
		.executable = role_is_kernel(table) && !(desc & DESC_PXN),
	};
}

/* Reserved encodings, blocks at level 0, and contiguous 1 GiB blocks, which Linux never uses. */
static bool is_malformed(const struct leaf *leaf, unsigned int level, u64 desc)
{
	return (desc & DESC_RES0) ||
	       (desc & DESC_ADDRESS & (BIT(level_shift(level)) - 1)) ||
	       (level == LAST_LEVEL && (desc & DESC_TYPE) != DESC_TABLE) ||
	       leaf->span >= NR_SPAN_SIZES;
}

/*
 * An address that is neither RAM nor a known device may be a mirror of RAM. A
 * guest's own RAM counts as a device, so what it executes is its own affair.
 */
static bool check_device(enum hilps_role table, const struct leaf *leaf, u64 desc)
{
	const u64 never = role_is_stage2(table) ? 0 : DESC_PXN | DESC_UXN;

	return !refuse_if(HILPS_RULE_FRAMES, overlaps_ram(leaf->pa, leaf->size)) &&
	       !violates(HILPS_RULE_FRAMES, !is_device(leaf->pa, leaf->size)) &&
	       !violates(HILPS_RULE_FRAMES, ~desc & never) &&
	       !violates(HILPS_RULE_DMA, leaf->writable && overlaps_guard(leaf->pa, leaf->size));
}

static bool writer_get(u64 *span, const struct leaf *leaf)
{
	bool rodata = range_overlaps(&boot.rodata, leaf->pa, leaf->size);
	u64 seen = READ_ONCE(*span);

	do {
		if (refuse_if(HILPS_RULE_TABLES, seen & SPAN_TABLES) ||
		    violates(HILPS_RULE_SEALED, rodata && (seen & SPAN_TEXTS)) ||
		    violates(HILPS_RULE_TEXT, !rodata && (seen & SPAN_TEXTS)) ||
		    refuse_if(HILPS_RULE_FRAMES, (seen & SPAN_WRITERS) == SPAN_WRITERS))
			return false;
	} while (!span_try_add(span, &seen, SPAN_WRITER));
	return true;
}

static bool ram_get(const struct bank *bank, enum hilps_role table, const struct leaf *leaf)
{
	u64 *span = bank_span(bank, leaf->pa, leaf->span);

	if (violates(HILPS_RULE_TEXT, leaf->writable && leaf->executable))
		return false;

	if (leaf->writable) {
		/* This is how the kernel takes back text that it has unmapped. */
		if (role_is_kernel(table) && leaf->span == SPAN_4K)
			text_retire(bank, leaf->pa);
		if (!writer_get(span, leaf))
			return false;
	}
	if (leaf->executable && !text_get(bank, leaf->pa, leaf->size)) {
		if (leaf->writable)
			span_sub(span, SPAN_WRITER);
		return false;
	}
	return true;
}

static bool check_user(enum hilps_role table, u64 desc)
{
	const u64 bits = role_is_stage2(table) ? 0 : DESC_PXN | DESC_NG;

	return !violates(HILPS_RULE_FRAMES, !role_is_kernel(table) && (desc & bits) != bits);
}

/*
 * This counts a read-only leaf in. For a writable one it only names the rule:
 * writer_get() would take the hidden frame for a table.
 */
static bool check_hidden(u64 *span, const struct leaf *leaf)
{
	bool hidden = leaf->writable ? readers_are_barred(READ_ONCE(*span_readers(span))) :
				       !reader_try_get(span);

	return !refuse_if(HILPS_RULE_HIDDEN, hidden);
}

bool leaf_get(enum hilps_role table, u64 desc)
{
	struct leaf leaf = leaf_decode(table, desc);
	const struct bank *bank;
	u64 *span;

	if (refuse_if(HILPS_RULE_TABLES, is_malformed(&leaf, role_level(table), desc)) ||
	    rule_hides(leaf.pa, leaf.size))
		return false;

	bank = bank_find(leaf.pa, leaf.size);
	if (!bank)
		return check_user(table, desc) && check_device(table, &leaf, desc);

	span = bank_span(bank, leaf.pa, leaf.span);
	if (HILPS_HIDING && !check_hidden(span, &leaf))
		return false;
	if (check_user(table, desc) && ram_get(bank, table, &leaf))
		return true;
	if (!leaf.writable)
		reader_put(span);
	return false;
}

void leaf_put(enum hilps_role table, u64 desc)
{
	struct leaf leaf = leaf_decode(table, desc);
	const struct bank *bank = bank_find(leaf.pa, leaf.size);

	if (bank && leaf.writable)
		span_sub(bank_span(bank, leaf.pa, leaf.span), SPAN_WRITER);
	if (bank && !leaf.writable)
		reader_put(bank_span(bank, leaf.pa, leaf.span));
	if (bank && leaf.executable)
		text_put(bank, leaf.pa, leaf.size);
}

/* Count read-only copies of a user leaf that holds its reference. */
void leaf_share(enum hilps_role table, u64 desc, u64 copies)
{
	struct leaf leaf = leaf_decode(table, desc);
	const struct bank *bank = HILPS_HIDING ? bank_find(leaf.pa, leaf.size) : NULL;

	if (bank)
		readers_add(bank_span(bank, leaf.pa, leaf.span), copies);
}
