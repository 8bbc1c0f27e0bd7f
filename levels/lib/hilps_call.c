// SPDX-License-Identifier: GPL-2.0-only
/* Call the inner domain, and print what it refuses. */
#include "hilps_port.h"

#define NAME(id, name)	#name,

int putchar(int c);

static const char *const call_names[] = { HILPS_CALLS(NAME) };
static const char *const rule_names[] = { HILPS_RULES(NAME) };
static const char *const level_names[] = { [1] = "sel1", [2] = "el2", [3] = "el3" };

void hilps_print(const char *text)
{
	while (*text)
		putchar(*text++);
}

void hilps_print_hex(const char *label, u64 value)
{
	hilps_print(label);
	hilps_print("0x");
	for (int shift = (63 - __builtin_clzll(value | 1)) & ~3; shift >= 0; shift -= 4)
		putchar("0123456789abcdef"[(value >> shift) & 0xf]);
}

static void report(u64 nr, const struct hilps_reply *reply, const void *caller)
{
	hilps_print(reply->status & HILPS_REFUSED ? "hilps: refused " : "hilps: audited ");
	hilps_print(nr < HILPS_NR_CALLS ? call_names[nr] : "unknown");
	hilps_print(" rule=");
	hilps_print(rule_names[HILPS_STATUS_RULE(reply->status)]);
	hilps_print_hex(" address=", reply->address);
	hilps_print_hex(" value=", reply->value);
	hilps_print_hex(" caller=", (u64)caller);
	hilps_print(" level=");
	hilps_print(level_names[HILPS_EL]);
	hilps_print("\n");
}

static struct hilps_reply call_from(const void *caller, u64 nr, u64 a0, u64 a1, u64 a2)
{
	register u64 x0 __asm__("x0") = a0;
	register u64 x1 __asm__("x1") = a1;
	register u64 x2 __asm__("x2") = a2;
	register u64 x3 __asm__("x3") = HILPS_TTBR0_GATE;
	register u64 x8 __asm__("x8") = nr;
	struct hilps_reply reply;

	__asm__ volatile("blr x3"
			 : "+r" (x0), "+r" (x1), "+r" (x2), "+r" (x3), "+r" (x8)
			 : : "x4", "x5", "x6", "x7", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
			   "x16", "x17", "x30", "cc", "memory");
	reply = (struct hilps_reply){ x0, x1, x2, x3 };
	if (reply.status)
		report(nr, &reply, caller);
	return reply;
}

struct hilps_reply hilps_call(u64 nr, u64 a0, u64 a1, u64 a2)
{
	return call_from(__builtin_return_address(0), nr, a0, a1, a2);
}

bool hilps_try(u64 nr, u64 a0, u64 a1)
{
	return !(call_from(__builtin_return_address(0), nr, a0, a1, 0).status & HILPS_REFUSED);
}

bool hilps_lock_down(void)
{
	static const char *const modes[] = { "enforce", "audit", "off" };
	bool done = hilps_try(HILPS_CALL_LOCK_DOWN, 0, 0) && hilps_try(HILPS_CALL_SEAL, 0, 0);

	hilps_print(done ? "hilps: locked down mode=" : "hilps: stopped at lock-down mode=");
	hilps_print(modes[HILPS_MODE]);
	hilps_print(" level=");
	hilps_print(level_names[HILPS_EL]);
	hilps_print("\n");
	return done;
}
