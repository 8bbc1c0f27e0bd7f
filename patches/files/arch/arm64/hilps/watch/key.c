// SPDX-License-Identifier: GPL-2.0-only
/* Show the inner domain where the boot loader left the device key. Linux never reads it. */
#include "watch.h"

#include <linux/memblock.h>
#include <linux/mm.h>
#include <linux/random.h>

#include "../inner-domain/include/hilps/key.h"

#define NO_PAGE		U64_MAX

static u64 key_page __initdata = NO_PAGE;

static int __init parse_key(char *arg)
{
	u64 page;

	if (kstrtou64(arg ?: "", 0, &page) || !PAGE_ALIGNED(page) || page > PHYS_MASK) {
		pr_err("hilps.key=%s is not the address of a page; ignored\n", arg ?: "");
		return 0;
	}
	key_page = page;
	return memblock_reserve(page, PAGE_SIZE);
}
early_param("hilps.key", parse_key);

/* Before lock-down. The kernel adds to the seed, for a boot loader that has none. */
static int __init hand_over_key(void)
{
	u8 seed[HILPS_SEED_SIZE];
	u64 state;

	get_random_bytes(seed, sizeof(seed));
	scoped_guard(irqsave) {
		memcpy(hilps_args(), seed, sizeof(seed));
		state = hilps_call(HILPS_CALL_TAKE_KEY, key_page, 0, 0).result;
	}
	memzero_explicit(seed, sizeof(seed));

	if (state == HILPS_KEY_TOO_NEW)
		pr_err("the device key has a format that this release does not know; wiped\n");
	else if (state == HILPS_KEY_WIPED)
		pr_notice("the device key is wiped, since the mode is not enforce\n");
	else if (state == HILPS_KEY_ABSENT && key_page != NO_PAGE)
		pr_err("there is no device key in RAM at hilps.key=%#llx\n", key_page);
	return 0;
}
early_initcall(hand_over_key);
