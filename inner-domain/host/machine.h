/* SPDX-License-Identifier: GPL-2.0-only */
/* A machine that holds on to stale state for as long as the architecture allows. */
#ifndef HOST_MACHINE_H
#define HOST_MACHINE_H

#include "fail.h"
#include "layout.h"
#include "ram.h"
#include "walker.h"

struct machine_cpu {
	u64 regs[HILPS_NR_REGS];
	u64 root;		/* or EMPTY_ROOT */
	u64 asid;
};

struct machine {
	struct machine_cpu cpus[NR_CPUS];
	u16 asid_mask;
	unsigned int gate_updates;
	u64 gate_tcr;

	/* All that has been reachable at any time since the inner domain's last flush. */
	struct view tlb;
	/* Writable through @tlb at some time since it was last cleaned. */
	struct frameset dirty;
	/* Where an I-cache may differ from memory. */
	struct frameset old_code;
	/* The inner domain's last store to code, until it has been cleaned. */
	struct run patch;
	/* Counts the changes that the inner domain makes to RAM. */
	u64 stores;

	/* The kernel is trusted and stands still, so nothing dirties a line. */
	bool quiet;
	/* CPUs are threads, or there are no rules: the TLB and cache models rest. */
	bool racing;
	bool unprotected;
};

extern struct machine machine;

/* host/machine.c */
void machine_observe(void);
void machine_flush_tlbs(void);
void machine_flush_dcache(u64 pa, u64 size);
void machine_flush_icaches(void);
/* Start again from the live tables, with clean caches. */
void machine_settle(void);
/* A store through the leaf at @entry sets its access flag and dirty state. */
void machine_touch(u64 entry);

/* host/hw.c */
void machine_power_on(enum hilps_mode mode);
/* @cpu loses its registers, and firmware starts it again. */
void machine_restart_cpu(int cpu);

#define STATUS_STOPPED	(~0ULL)
/* Go through the gate. The status is STATUS_STOPPED if the core never came back. */
struct hilps_reply machine_call(int cpu, u64 nr, const u64 *args);

#endif /* HOST_MACHINE_H */
