/* SPDX-License-Identifier: GPL-2.0-only */
/* The hot parts of the hardware layer, and its helpers. */
#ifndef EL1_HW_INLINE_H
#define EL1_HW_INLINE_H

#define read_sysreg(r) ({					\
	u64 __value;						\
	asm volatile("mrs %0, " #r : "=r" (__value));		\
	__value;						\
})

#define write_sysreg(v, r)	asm volatile("msr " #r ", %0" : : "r" ((u64)(v)) : "memory")
#define isb()			asm volatile("isb" : : : "memory")
#define dsb(scope)		asm volatile("dsb " #scope : : : "memory")

/* entry.S sets x18. The kernel controls TPIDR_EL1. */
static inline struct cpu *this_cpu(void)
{
	struct cpu *cpu;

	asm("mov %0, x18" : "=r" (cpu));
	return cpu;
}

static inline void hw_relax(void)
{
	asm volatile("yield" : : : "memory");
}

static inline void hw_publish(void)
{
	dsb(ishst);
}

#endif /* EL1_HW_INLINE_H */
