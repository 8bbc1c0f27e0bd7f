// SPDX-License-Identifier: GPL-2.0-only
/* A core's last words. The outer domain cannot print them, for it must not run again. */
#include "../core/lock.h"

static struct lock console_lock;

/*
 * With no driver there is no status to poll, so each character gets as long as
 * it takes at 9600 baud.
 */
static void put_char(char c)
{
	u64 start = hw_counter();

	if (boot.console_width == sizeof(u32))
		WRITE_ONCE(*(u32 *)boot.console, c);
	else
		WRITE_ONCE(*(u8 *)boot.console, c);
	while (hw_counter() - start < read_sysreg(cntfrq_el0) / 900)
		hw_relax();
}

static void put_string(const char *s)
{
	while (*s)
		put_char(*s++);
}

static void put_field(const char *name, u64 value)
{
	int shift = 60;

	put_string(name);
	while (shift && !(value >> shift))
		shift -= 4;
	for (; shift >= 0; shift -= 4)
		put_char("0123456789abcdef"[(value >> shift) & 0xf]);
}

void hw_stop(u64 tcr)
{
	if (boot.console) {
		lock(&console_lock);
		put_field("\r\nhilps: stopped rule=gate mpidr=0x", read_sysreg(mpidr_el1));
		put_field(" tcr=0x", tcr);
		put_field(" esr=0x", read_sysreg(OWN(esr)));
		put_field(" elr=0x", read_sysreg(OWN(elr)));
		put_string(LEVEL_TAG "\r\n");
		unlock(&console_lock);
	}
	for (;;)
		asm volatile("wfi");
}
