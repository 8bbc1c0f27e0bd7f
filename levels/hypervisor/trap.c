// SPDX-License-Identifier: GPL-2.0-only
/* What the guest cannot do by itself: firmware calls, and accesses that stage 2 has stopped. */
#include "hypervisor.h"

#define EC_HVC		0x16
#define EC_SMC		0x17
#define EC_FETCH	0x20
#define EC_DATA		0x24
#define ESR_IL		(1 << 25)	/* alone, an undefined instruction */
#define ESR_WRITE	(1 << 6)
#define ESR_EXTERNAL	0x10

#define PSR_AARCH32	(1 << 4)
#define PSR_EL1		(1 << 2)
#define PSR_OWN_STACK	(1 << 0)
#define PSR_PAN		(1 << 22)
#define SCTLR_SPAN	(1 << 23)

#define PSCI_CPU_SUSPEND	0xc4000001
#define PSCI_CPU_ON		0xc4000003
#define NOT_SUPPORTED		-1ULL
#define INVALID_PARAMETERS	-2ULL

/* The inner domain lets only known calls through, and starts each core in its own memory. */
static void call_firmware(struct frame *frame)
{
	u64 *regs = args[this_cpu()] + HILPS_FIRMWARE_ARGS;

	for (unsigned int i = 0; i < HILPS_FIRMWARE_REGS; i++)
		regs[i] = frame->x[i];

	if ((u32)regs[0] == PSCI_CPU_ON) {
		if (regs[1] >= MAX_CPUS) {
			frame->x[0] = INVALID_PARAMETERS;
			return;
		}
		starts[regs[1]] = (struct start){ regs[2], regs[3] };
		regs[2] = (u64)cpu_start;
	} else if ((u32)regs[0] == PSCI_CPU_SUSPEND) {
		regs[2] = 0;	/* so only states that keep the core's context */
	}

	if (!hilps_try(HILPS_CALL_FIRMWARE, HILPS_CONDUIT_SMC, 0))
		regs[0] = NOT_SUPPORTED;
	for (unsigned int i = 0; i < 4; i++)
		frame->x[i] = regs[i];
}

/* Have the guest take a synchronous exception. */
static void inject(struct frame *frame, u64 esr)
{
	u64 old = frame->pstate, slot = old & PSR_AARCH32 ? 12 : !(old & PSR_EL1) ? 8 :
					old & PSR_OWN_STACK ? 4 : 0;

	write_sysreg(esr, esr_el1);
	write_sysreg(frame->pc, elr_el1);
	write_sysreg(old, spsr_el1);
	frame->pc = read_sysreg(vbar_el1) + 128 * slot;
	frame->pstate = SPSR_EL1_MASKED |
			(read_sysreg(sctlr_el1) & SCTLR_SPAN ? old & PSR_PAN : PSR_PAN);
}

void trap(struct frame *frame)
{
	u64 esr = read_sysreg(esr_el2), class = (esr >> 26) & 0x3f;

	if (class == EC_HVC) {
		frame->x[0] = NOT_SUPPORTED;
	} else if (class == EC_SMC) {
		call_firmware(frame);
		frame->pc += 4;
	} else if (class == EC_FETCH || class == EC_DATA) {
		/* As if nothing were at that address. The next class is for one from EL1. */
		class += (frame->pstate & (PSR_AARCH32 | PSR_EL1)) == PSR_EL1;
		write_sysreg(read_sysreg(far_el2), far_el1);
		inject(frame, class << 26 | ESR_IL | (esr & ESR_WRITE) | ESR_EXTERNAL);
	} else {
		inject(frame, ESR_IL);
	}
}

void fatal(void)
{
	hilps_print_hex("hypervisor: halted esr=", read_sysreg(esr_el2));
	hilps_print_hex(" elr=", read_sysreg(elr_el2));
	hilps_print_hex(" far=", read_sysreg(far_el2));
	hilps_print("\n");
	for (;;)
		asm volatile("wfi");
}
