// SPDX-License-Identifier: GPL-2.0-only
/* Bring the cores into the inner domain. */
#include "ttbr0.h"

#define MMFR3_D128(r)		(((r) >> 32) & 0xf)

_Static_assert(CPU_OFFSET + sizeof(struct ttbr0_cpu) <= HILPS_CPU_SIZE, "bad CPU area");

/* For find_cpu in entry.S. It ends with 0. */
u64 cpu_keys[HILPS_MAX_CPUS + 1];

struct cpu *hw_cpu(unsigned int index)
{
	return (struct cpu *)(HILPS_TTBR0_CPU_AREA(index) + CPU_OFFSET);
}

void ttbr0_call(u64 a0, u64 a1, u64 a2, u64 nr, struct hilps_reply *reply)
{
	domain_reply(reply, domain_call(a0, a1, a2, nr));
}

static void start_cpu(enum hilps_start start)
{
	/* TCR_EL3 could ask for 128-bit descriptors, a shape that the layout does not allow for. */
	if (LEVEL_EL == 3 && MMFR3_D128(read_sysreg(s3_0_c0_c7_3)))
		hw_stop(INNER_TCR);

	domain_cpu_started(start);
	level_cpu_start();
}

void ttbr0_boot(void)
{
	boot.tcr = OUTER_TCR;
	for (unsigned int i = 0; i < boot.nr_cpus; i++)
		cpu_keys[i] = boot.mpidr[i] | CPU_KEY_BITS;
	domain_init();
	start_cpu(HILPS_START_COLD);
}

/* Returns where the core enters the outer domain. */
u64 ttbr0_cpu_started(enum hilps_start start)
{
	start_cpu(start);
	return boot.cpu_start[start];
}

/* This gate's values are fixed when it is built. */
void hw_set_gate(u64 tcr, u64 bhb_loops)
{
	level_lock_down();
}
