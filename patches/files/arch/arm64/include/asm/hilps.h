/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The hooks that the rest of the kernel calls. Without CONFIG_HILPS each one is
 * the stock operation, or nothing.
 *
 * Nearly every file includes this one, so it knows nothing of the call ABI.
 */
#ifndef __ASM_HILPS_H
#define __ASM_HILPS_H

#ifdef __ASSEMBLY__

	/* Preserves all registers, but not the flags. Needs a stack. */
	.macro	msr_sctlr_el1, reg
#ifdef CONFIG_HILPS
	stp	x0, lr, [sp, #-16]!
	mov	x0, \reg
	bl	__hilps_write_sctlr
	ldp	x0, lr, [sp], #16
#else
	msr	sctlr_el1, \reg
#endif
	.endm

#else /* __ASSEMBLY__ */

#include <linux/types.h>

/* Callers of these are compiled out without CONFIG_HILPS. */
void hilps_setup_early(void);
void hilps_install(void);
void hilps_lock_down(void);
void hilps_free_initmem(void);

phys_addr_t hilps_cpu_entry(void);
void hilps_switch_mm(phys_addr_t root, unsigned long asid);
void hilps_reserve_asid(unsigned long *map);
void hilps_write_sysreg(u32 encoding, u64 value);

int hilps_write_text(void *addr, const void *src, size_t len);
int hilps_fill_text(void *addr, u32 insn, size_t len);

void *hilps_pgd_alloc(void);
void hilps_pgd_free(void *pgd);
void hilps_remove_table(void *page);

#ifdef CONFIG_HILPS

extern bool __hilps_installed;

/* From the end of setup_arch() on, the kernel runs on the private root. */
#define hilps_installed()	likely(__hilps_installed)

u64 pgtable_xchg(u64 *entry, u64 desc);
u64 pgtable_cmpxchg(u64 *entry, u64 old, u64 desc);
#define pgtable_write(entry, desc)	((void)pgtable_xchg(entry, desc))

/* A fixmap slot would be a writable alias, and by now the linear map is there. */
#define pgtable_set_fixmap(idx, phys)					\
	(hilps_installed() ? (unsigned long)__va(phys) : set_fixmap_offset(idx, phys))

/* These fold to constants, so that other registers cost nothing. */
#define __hilps_named(name, lower, upper)				\
	(!__builtin_strcmp(name, #lower) || !__builtin_strcmp(name, #upper))

#define hilps_sysreg_by_name(name) (					\
	__hilps_named(name, sctlr_el1, SCTLR_EL1) ? SYS_SCTLR_EL1 :	\
	__hilps_named(name, tcr_el1, TCR_EL1) ? SYS_TCR_EL1 :		\
	__hilps_named(name, ttbr0_el1, TTBR0_EL1) ? SYS_TTBR0_EL1 :	\
	__hilps_named(name, ttbr1_el1, TTBR1_EL1) ? SYS_TTBR1_EL1 :	\
	__hilps_named(name, mair_el1, MAIR_EL1) ? SYS_MAIR_EL1 :	\
	__hilps_named(name, vbar_el1, VBAR_EL1) ? SYS_VBAR_EL1 : 0)

#define hilps_owns_sysreg(r)						\
	((r) == SYS_SCTLR_EL1 || (r) == SYS_TCR_EL1 ||			\
	 (r) == SYS_TTBR0_EL1 || (r) == SYS_TTBR1_EL1 ||		\
	 (r) == SYS_MAIR_EL1 || (r) == SYS_VBAR_EL1)

#else /* CONFIG_HILPS */

#define hilps_installed()			false
#define pgtable_write(entry, desc)		WRITE_ONCE(*(entry), desc)
#define pgtable_xchg(entry, desc)		xchg_relaxed(entry, desc)
#define pgtable_cmpxchg(entry, old, desc)	cmpxchg_relaxed(entry, old, desc)
#define pgtable_set_fixmap(idx, phys)		set_fixmap_offset(idx, phys)
#define hilps_sysreg_by_name(name)		0
#define hilps_owns_sysreg(r)			false

#endif /* CONFIG_HILPS */
#endif /* __ASSEMBLY__ */
#endif /* __ASM_HILPS_H */
