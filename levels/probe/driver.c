// SPDX-License-Identifier: GPL-2.0-only
/*
 * A guest that takes the place of Linux, and passes requests from its console to
 * the probes. A line has a target, an act and its arguments, all in hexadecimal.
 */
#include "probe.h"

#define UART		((volatile u32 *)0x09000000)
#define UART_FLAGS	6
#define UART_EMPTY	(1 << 4)

#define PSCI_CPU_OFF		0x84000002
#define PSCI_CPU_ON		0xc4000003
#define PSCI_AFFINITY_INFO	0xc4000004
#define PSCI_IS_OFF		1

enum target { GUEST, SEL1, EL2, EL3, OTHER_CPU };

static void put(const char *text)
{
	while (*text)
		*UART = *text++;
}

static void put_number(u64 value)
{
	put(" ");
	for (int shift = (63 - __builtin_clzll(value | 1)) & ~3; shift >= 0; shift -= 4)
		*UART = "0123456789abcdef"[(value >> shift) & 0xf];
}

static u64 get_number(void)
{
	for (u64 value = 0;;) {
		u8 c;

		while (UART[UART_FLAGS] & UART_EMPTY)
			;
		c = *UART;
		if (c <= ' ')
			return value;
		value = value << 4 | (c <= '9' ? c - '0' : c - 'a' + 10);
	}
}

/* Returns x0 for PSCI, and x1 for a probe. */
static inline __attribute__((__always_inline__))
u64 call(enum target target, u64 id, u64 a, u64 b)
{
	register u64 x0 asm("x0") = id, x1 asm("x1") = a, x2 asm("x2") = b, x3 asm("x3") = 0;

	if (target == EL2)
		asm volatile("hvc #0" : "+r" (x0), "+r" (x1), "+r" (x2), "+r" (x3) : : "memory");
	else
		asm volatile("smc #0" : "+r" (x0), "+r" (x1), "+r" (x2), "+r" (x3) : : "memory");
	return target == OTHER_CPU ? x0 : x1;
}

static void ask(enum target target, u64 act, const u64 *args)
{
	u64 id = target == EL3 ? PROBE_EL3 : PROBE_SEL1;
	u64 results[PROBE_RESULTS];

	for (int i = 0; i < PROBE_ARGS; i++)
		call(target, id, PROBE_SET + i, args[i]);
	call(target, id, PROBE_RUN, act);
	for (int i = 0; i < PROBE_RESULTS; i++)
		results[i] = call(target, id, PROBE_GET + i, 0);
	put("=");
	for (int i = 0; i < PROBE_RESULTS; i++)
		put_number(results[i]);
}

static void access(u64 act, u64 *args)
{
	u64 esr = guest_access(args[0], &args[1], act == PROBE_POKE);

	put("=");
	put_number(args[1]);
	put_number(esr);
}

/* The new core takes over the stack, so nothing here may use it after the first call. */
static void move_to(u64 cpu)
{
	while (call(OTHER_CPU, PSCI_AFFINITY_INFO, cpu, 0) != PSCI_IS_OFF)
		;
	call(OTHER_CPU, PSCI_CPU_ON, cpu, (u64)start);
	call(OTHER_CPU, PSCI_CPU_OFF, 0, 0);
}

void drive(void)
{
	u64 mpidr;

	asm("mrs %0, mpidr_el1" : "=r" (mpidr));
	put("<harness>ready\r\n=");
	put_number(mpidr & 0xff);

	for (;;) {
		u64 target, act, args[PROBE_ARGS];

		put("\r\n");
		target = get_number();
		act = get_number();
		for (int i = 0; i < PROBE_ARGS; i++)
			args[i] = get_number();

		if (target == GUEST)
			access(act, args);
		else if (target == OTHER_CPU)
			move_to(act);
		else
			ask(target, act, args);
	}
}
