// SPDX-License-Identifier: GPL-2.0-only
/* The acts, which are the same at each level. */
#include "probe.h"

#define STRING(x)		#x
#define EXPANDED(x)		STRING(x)
#define read_sysreg(r)		({ u64 v; __asm__ volatile("mrs %0, " r : "=r" (v)); v; })
#define read_own(r)		read_sysreg(r "_el" EXPANDED(HILPS_EL))

#define SCRATCH_PAGES		8

static u64 scratch[SCRATCH_PAGES][HILPS_PAGE_WORDS] __attribute__((__aligned__(HILPS_PAGE)));
static u64 args[PROBE_ARGS], results[PROBE_RESULTS];
static struct hilps_port loaded;

/* Keep the description, and let the hypervisor pass the other probes' calls on. */
u64 __wrap_hilps_load(const struct hilps_port *port)
{
	for (unsigned int i = 0; i < sizeof(loaded) / sizeof(u64); i++)
		((volatile u64 *)&loaded)[i] = ((const u64 *)port)[i];
	loaded.vendor_calls = (struct hilps_range){ PROBE_EL3, PROBE_SEL1 + 1 };
	return __real_hilps_load(&loaded);
}

static void describe(void)
{
	results[0] = (u64)hilps_root;
	results[1] = loaded.inner.start;
	results[2] = loaded.text_start;
	results[3] = (u64)scratch;
	results[4] = (u64)loaded.args;
}

static void call(void)
{
	struct hilps_reply reply = hilps_call(args[0], args[1], args[2], args[3]);

	results[0] = reply.result;
	results[1] = reply.status;
}

static void jump(u64 pc, u64 x0, u64 rest)
{
	results[0] = probe_jump(pc, x0, rest);
	results[1] = probe_esr;
}

/* Before the way back to the caller can change any. */
static void read_registers(u64 *values)
{
	values[0] = read_own("tcr");
	values[1] = read_own("ttbr0");
	values[2] = read_own("sctlr");
	values[3] = read_own("mair");
	values[4] = read_own("vbar");
#if HILPS_EL == 3
	values[5] = read_sysreg("scr_el3");
	values[6] = read_sysreg("mdcr_el3");
	values[7] = read_sysreg("sctlr_el1");
#elif HILPS_EL == 2
	values[5] = read_sysreg("hcr_el2");
	values[6] = read_sysreg("mdcr_el2");
	values[7] = read_sysreg("vttbr_el2");
#endif
}

static void run(enum probe_act act)
{
	if (act == PROBE_DESCRIBE)
		describe();
	else if (act == PROBE_PEEK)
		jump((u64)probe_peek, args[0], 0);
	else if (act == PROBE_POKE)
		jump((u64)probe_poke, args[0], args[1]);
	else if (act == PROBE_CALL)
		call();
	else if (act == PROBE_JUMP)
		jump(args[0], args[1], args[1]);
	else if (act == PROBE_TIME)
		results[0] = probe_time(args[0], args[1]);
	read_registers(&results[5]);
}

u64 probe(u64 request, u64 value)
{
	if (request - PROBE_SET < PROBE_ARGS)
		args[request - PROBE_SET] = value;
	else if (request - PROBE_GET < PROBE_RESULTS)
		return results[request - PROBE_GET];
	else if (request == PROBE_RUN)
		run(value);
	return 0;
}
