/* SPDX-License-Identifier: GPL-2.0-only */
/* A hypervisor for QEMU's virt machine, with one guest that has all but its memory. */
#ifndef HYPERVISOR_H
#define HYPERVISOR_H

#define UART		0x09000000
#define RAM_START	0x40000000
#define MACHINE_END	0x100000000

/* The firmware starts it at its base, and keeps that out of the device tree's RAM. */
#define OWN_START	HYPERVISOR_BASE
#define OWN_END		(HYPERVISOR_BASE + HYPERVISOR_SIZE)

#define MAX_CPUS	4
#define STACK_SHIFT	12

#define SPSR_EL1_MASKED	0x3c5

#ifndef __ASSEMBLY__

#include <hilps_port.h>

#define read_sysreg(r)		({ u64 v; asm volatile("mrs %0, " #r : "=r" (v)); v; })
#define write_sysreg(v, r)	asm volatile("msr " #r ", %0" : : "r" ((u64)(v)) : "memory")
#define __noreturn		__attribute__((__noreturn__))
#define __page_aligned		__attribute__((__aligned__(HILPS_PAGE)))

/* The guest's registers, through a trap. */
struct frame {
	u64 x[31], pc, pstate, unused;
};

struct start {
	u64 pc, x0;
};

/* QEMU numbers the first 16 cores of a GICv3 machine in the lowest field. */
static inline unsigned int this_cpu(void)
{
	return read_sysreg(mpidr_el1) % MAX_CPUS;
}

extern u64 args[MAX_CPUS][HILPS_PAGE_WORDS];
extern struct start starts[MAX_CPUS];
extern char text_start[], rodata_start[], rodata_end[], image_end[];

/* head.S */
void cpu_start(void);
void __noreturn enter_guest(u64 pc, u64 x0);
void __noreturn cold_start(u64 device_tree);
void __noreturn run_guest(void);
void trap(struct frame *frame);
void __noreturn fatal(void);

int putchar(int c);

/* memory.c */
void map_self(u64 *root);
u64 map_guest(void);

#endif /* __ASSEMBLY__ */
#endif /* HYPERVISOR_H */
