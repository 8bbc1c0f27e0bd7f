/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For tests and benchmarks only: a service that acts for its caller as a faulty
 * outer domain would. The TSP's calls have two arguments, so a request goes a
 * word at a time. tools/harness/probe.py has the other end.
 */
#ifndef PROBE_H
#define PROBE_H

/* SMCCC function IDs: one of the silicon provider's, and one that the TSP has anyway */
#define PROBE_EL3	0xc2000000
#define PROBE_SEL1	0xf2002003

#define PROBE_ARGS	4
#define PROBE_RESULTS	13

/* What a call asks for. An index is added to the first two. */
#define PROBE_SET	0x100
#define PROBE_GET	0x200
#define PROBE_RUN	0x300

#ifndef __ASSEMBLY__

#include <hilps_port.h>

enum probe_act {
	PROBE_DESCRIBE,
	PROBE_PEEK,	/* address */
	PROBE_POKE,	/* address, value */
	PROBE_CALL,	/* number, three arguments */
	PROBE_JUMP,	/* address, value of the registers */
	PROBE_TIME,	/* rounds, whether to make the null call in each */
};

u64 probe(u64 request, u64 value);

/* Go to @pc with @x0, with 0 in x8, and with @rest in the others. Returns x0, or 0 at a fault. */
u64 probe_jump(u64 pc, u64 x0, u64 rest);
/* Of the last such fault */
extern u64 probe_esr;

extern const char probe_peek[], probe_poke[];
u64 probe_time(u64 rounds, u64 call);

/* The linker calls each of these in place of the real one. */
struct frame;
u64 __real_hilps_load(const struct hilps_port *port);
u64 __wrap_hilps_load(const struct hilps_port *port);
void __real_trap(struct frame *frame);
void __wrap_trap(struct frame *frame);
void *__wrap_tsp_smc_handler(u64 id, u64 x1, u64 x2);

/* The driver's two halves */
extern const char start[];
u64 guest_access(u64 address, u64 *value, u64 write);
void drive(void);

#endif /* __ASSEMBLY__ */
#endif /* PROBE_H */
