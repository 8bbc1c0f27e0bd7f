/* SPDX-License-Identifier: GPL-2.0-only */
/* The inline parts of the hardware layer that are the same at every level. */
#ifndef ARM64_ARCH_H
#define ARM64_ARCH_H

#define __string(x)		#x

#define read_sysreg(r) ({					\
	u64 __value;						\
	asm volatile("mrs %0, " __string(r) : "=r" (__value));	\
	__value;						\
})

#define write_sysreg(v, r)	\
	asm volatile("msr " __string(r) ", %0" : : "r" ((u64)(v)) : "memory")
#define isb()			asm volatile("isb" : : : "memory")
#define dsb(scope)		asm volatile("dsb " #scope : : : "memory")

#define TTBR_ASID_SHIFT		48

static inline void hw_relax(void)
{
	asm volatile("yield" : : : "memory");
}

static inline void hw_publish(void)
{
	dsb(ishst);
}

static inline u64 hw_counter(void)
{
	return read_sysreg(cntvct_el0);
}

#endif /* ARM64_ARCH_H */
