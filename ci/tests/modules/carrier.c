// SPDX-License-Identifier: GPL-2.0-only
/*
 * A module with a marker word in each kind of place. test_modules.py replaces
 * one with the instruction under test. Nothing ever runs a marker.
 */
#include <linux/module.h>

#include <asm/alternative.h>

/* movz wzr, #0x5a00 + n */
#define MARKER(n)	".inst 0x528b401f + (" #n " << 5)\n"

static bool never;
module_param(never, bool, 0);

static const u32 constant = 0x528b401f + (7 << 5);

static noinline __section(".text") void in_text(void)
{
	asm volatile(MARKER(0));
	asm volatile(ALTERNATIVE("nop", MARKER(4), ARM64_WORKAROUND_CAVIUM_27456));
	asm volatile(ALTERNATIVE(MARKER(6), MARKER(5), ARM64_HAS_CRC32));
}

static noinline __section(".vendor_code") void in_own_section(void)
{
	asm volatile(MARKER(3));
}

static int __init carrier_init(void)
{
	if (never) {
		asm volatile(MARKER(1));
		in_text();
		in_own_section();
	}
	pr_info("carrier: running, with the constant %08x\n", READ_ONCE(constant));
	return 0;
}
module_init(carrier_init);

static void __exit carrier_exit(void)
{
	if (never)
		asm volatile(MARKER(2));
}
module_exit(carrier_exit);

MODULE_DESCRIPTION("A place for each forbidden instruction");
MODULE_LICENSE("GPL");
