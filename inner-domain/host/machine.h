/* SPDX-License-Identifier: GPL-2.0-only */
/* A machine that holds on to stale state for as long as the architecture allows. */
#ifndef HOST_MACHINE_H
#define HOST_MACHINE_H

#include "fail.h"
#include "layout.h"
#include "ram.h"
#include "walker.h"

struct context;

struct machine_cpu {
	u64 regs[HILPS_NR_REGS];
	u64 root;		/* or EMPTY_ROOT */
	u64 asid;
};

struct firmware_call {
	int cpu;
	unsigned int conduit;
	u64 regs[HILPS_FIRMWARE_REGS];
};

struct machine {
	struct machine_cpu cpus[NR_CPUS];
	u16 asid_mask;
	int user_level;		/* at which a walk from TTBR0 starts */
	unsigned int gate_updates;
	u64 gate_tcr;

	/* The firmware answers each call with the complement of its registers. */
	u64 nr_firmware_calls;
	struct firmware_call firmware;
	/* What another CPU does just before each step that the inner domain takes. */
	void (*meddle)(const char *step);
	/* Plays private code at EL0 until its next exception. Returns false for an interrupt. */
	bool (*process)(int cpu, struct context *context);

	/* All that has been reachable at any time since the inner domain's last flush. */
	struct view tlb;
	/* Writable through @tlb at some time since it was last cleaned. */
	struct frameset dirty;
	/* Where an I-cache may differ from memory. */
	struct frameset old_code;
	/* The inner domain's last store to code, until it has been cleaned. */
	struct run patch;

	/* The kernel is trusted and stands still, so nothing dirties a line. */
	bool quiet;
	/* CPUs are threads, or there are no rules: the TLB and cache models rest. */
	bool racing;
	bool unprotected;
};

extern struct machine machine;
/* This thread's latest two cleans, for a device that is not coherent. */
extern _Thread_local struct run last_clean, clean_before;

/* host/machine.c */
void machine_observe(void);
void machine_flush_tlbs(void);
void machine_flush_dcache(u64 pa, u64 size);
void machine_flush_icaches(void);
/* Start again from the live tables, with clean caches. */
void machine_settle(void);
/* A store through the leaf at @entry sets its access flag and dirty state. */
void machine_touch(u64 entry);
/* The kernel stores a word, if any TLB may let it. Returns whether it did. */
bool machine_store(u64 pa, u32 word);

/* host/private.c */
enum touch { TOUCH_LOAD, TOUCH_STORE, TOUCH_FETCH };
void private_enter(int cpu, u64 root, bool flush);
void private_flush(void);
/* Where a process finds @va, to the end of its page. Or NULL, with the abort in @context. */
void *private_touch(int cpu, struct context *context, u64 va, enum touch how);

/* host/hw.c */
void machine_power_on(enum hilps_mode mode);
/* 1 for 39 bits of user address, as at power-on, or 0 for 48. No root may be loaded. */
void machine_set_user_level(int level);
/* What the loader told the inner domain, for a test of another kind of machine. */
struct hilps_boot *machine_description(void);
/* @cpu loses its registers, and firmware starts it again. */
void machine_restart_cpu(int cpu, enum hilps_start start);

#define STATUS_STOPPED	(~0ULL)
/* Go through the gate. The status is STATUS_STOPPED if the core never came back. */
struct hilps_reply machine_call(int cpu, u64 nr, const u64 *args);
/* What a service does within a call of its own, and the reply that this leaves. */
struct hilps_reply machine_hide(int cpu, u64 pa, u8 role, u64 note);
struct hilps_reply machine_reveal(int cpu, u64 pa);
u64 machine_note(u64 pa);

#endif /* HOST_MACHINE_H */
