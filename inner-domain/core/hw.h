/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that the core needs from the hardware. The build picks one directory that
 * provides it: el1/ for Linux, ttbr0/ for the other levels, host/ for the tests.
 * What the real ones share is in arm64/.
 */
#ifndef CORE_HW_H
#define CORE_HW_H

#include "domain.h"

/*
 * Defines these, which are on hot paths:
 *
 * struct cpu *this_cpu(void);
 * void hw_relax(void);		  in a spin loop
 * void hw_publish(void);	  make earlier stores visible to all table walkers
 * u64 hw_counter(void);	  the time, the same on all cores
 *
 * bool hw_is_inner_asid(u16 asid);
 *	Whether this core's TLB would take @asid for the inner one.
 * void hw_switch_mm(phys_t root, u16 asid);
 *	Once this returns, this core starts no more walks from the previous root.
 */
#include <hw_inline.h>

struct cpu *hw_cpu(unsigned int index);

/* On all cores, for all ASIDs, and complete on return. */
void hw_flush_tlbs(void);
void hw_flush_icaches(void);
/* Clean and invalidate to the point of coherency. */
void hw_flush_dcache(const void *start, u64 size);

/* An absent register reads as 0. Only SCTLR, MAIR and VBAR are ever written. */
u64 hw_read_register(enum hilps_reg reg);
void hw_write_register(enum hilps_reg reg, u64 value);

/* Have the gate, the vectors and cores that start later use this outer TCR. */
void hw_set_gate(u64 tcr, u64 bhb_loops);

/* @regs holds x0-x17, before and after. */
void hw_call_firmware(unsigned int conduit, u64 *regs);

void __noreturn hw_stop(u64 tcr);

/* All that private code at EL0 has of a core. The two parts are as in a signal frame. */
struct context {
	struct registers {
		u64 x[31], sp, pc, pstate;
	} regs;
	u64 tls;
	u64 esr, far;		/* of its last exception */
	struct fp_registers {
		u32 fpsr, fpcr;
		u64 v[64];
	} fp;
} __aligned(16);

/*
 * Run @context on a private root until its next exception, of which no trace is
 * left in a register. Returns false if that is an interrupt, which stays pending.
 * All private roots share the inner ASID, so @flush if this core last ran another.
 */
bool hw_run(struct context *context, phys_t root, bool flush);
/* On all cores, and complete on return. */
void hw_flush_private_tlbs(void);

/* A device's register, at an address in the inner space. Only 4 and 8 bytes are read. */
u64 hw_read_io(u64 address, unsigned int size);
void hw_write_io(u64 address, u64 value, unsigned int size);
/* As hw_publish(), for the walkers of SMMUs. */
void hw_publish_to_devices(void);

/* The inner domain's own, writable view of RAM. */
static inline void *window(phys_t pa)
{
	return (void *)(pa + boot.window_offset);
}

static inline phys_t address_of(const void *pointer)
{
	return (u64)pointer - boot.window_offset;
}

#endif /* CORE_HW_H */
