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

	/* An SMC or an HVC. Needs a stack. */
	.macro	smccc_call, instr
#ifdef CONFIG_HILPS
	str	lr, [sp, #-16]!
	bl	hilps_\instr
	ldr	lr, [sp], #16
#else
	\instr	#0
#endif
	.endm

	/* The Spectre workaround in w0, in firmware. Corrupts x0-x3. Needs a stack. */
	.macro	smccc_workaround
#ifdef CONFIG_HILPS
	str	lr, [sp, #-16]!
	bl	__hilps_mitigate
	ldr	lr, [sp], #16
#else
alternative_cb	ARM64_ALWAYS_SYSTEM, smccc_patch_fw_mitigation_conduit
	nop					// Patched to SMC/HVC #0
alternative_cb_end
#endif
	.endm

	/* What follows is wiped at lock-down, and so may hold any instruction. */
	.macro	boot_text
#ifdef CONFIG_HILPS
	.section ".boot.text", "ax"
#endif
	.endm

	/* A static branch to hilps_NAME(), which comes back for a task that is not protected. */
	.macro	hilps_divert, name
#ifdef CONFIG_HILPS_PROTECT
.Lbranch\@:
	nop
	.global	hilps_plain_\name
hilps_plain_\name:
	.pushsection __jump_table, "aw"
	.balign	8
	.long	.Lbranch\@ - ., .Ltarget\@ - .
	.quad	hilps_protecting - .
	.popsection
	.subsection 1
.Ltarget\@:
	b	hilps_\name
	.previous
#endif
	.endm

	/* Undo hilps_literal(). */
	.macro	hilps_decode_literal, reg
#ifdef CONFIG_HILPS
	bfi	\reg, \reg, #31, #1
	bic	\reg, \reg, #1
#endif
	.endm

#else /* __ASSEMBLY__ */

#include <linux/types.h>

/* Callers of these are compiled out without CONFIG_HILPS. */
void hilps_setup_early(void);
void hilps_install(void);
void hilps_lock_down(void);
void hilps_free_initmem(void);
void hilps_seal(void);

void hilps_switch_mm(phys_addr_t root, unsigned long asid);
void hilps_reserve_asid(unsigned long *map);
void hilps_write_sysreg(u32 encoding, u64 value);

int hilps_write_text(void *addr, const void *src, size_t len);
int hilps_fill_text(void *addr, u32 insn, size_t len);
void hilps_explain_module(const void *elf, const void *sections, const char *name);

void *hilps_pgd_alloc(void);
void hilps_pgd_free(void *pgd);
void hilps_remove_table(void *page);

#ifdef CONFIG_HILPS

extern bool __hilps_installed;

/* From the end of setup_arch() on, the kernel runs on the private root. */
#define hilps_installed()	likely(__hilps_installed)

u64 pgtable_xchg(u64 *entry, u64 desc);
u64 pgtable_cmpxchg(u64 *entry, u64 old, u64 desc);
#define pgtable_write(type, p, v)	((void)pgtable_xchg(&type##_val(*(p)), type##_val(v)))

/* A fixmap slot would be a writable alias, and by now the linear map is there. */
#define pgtable_set_fixmap(idx, phys)					\
	(hilps_installed() ? (unsigned long)__va(phys) : set_fixmap_offset(idx, phys))

/*
 * For an even pointer that is stored in text. Its low word depends on KASLR, and
 * could be a forbidden instruction. All of those have bit 31 set, so move that
 * bit to bit 0. The high word of a kernel address is harmless.
 */
static inline u64 hilps_literal(u64 pointer)
{
	return (pointer & ~(1ULL << 31)) | ((pointer >> 31) & 1);
}

/* A module's PLT may corrupt x16 and x17, which the instruction does not. */
#define HILPS_SMCCC_INST(instr)						\
	"stp	x16, x17, [sp, #-32]!\n"				\
	"str	x30, [sp, #16]\n"					\
	"bl	hilps_" #instr "\n"					\
	"ldr	x30, [sp, #16]\n"					\
	"ldp	x16, x17, [sp], #32"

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
#define pgtable_write(type, p, v)		WRITE_ONCE(*(p), v)
#define pgtable_xchg(entry, desc)		xchg_relaxed(entry, desc)
#define pgtable_cmpxchg(entry, old, desc)	cmpxchg_relaxed(entry, old, desc)
#define pgtable_set_fixmap(idx, phys)		set_fixmap_offset(idx, phys)
#define hilps_literal(pointer)			(pointer)
#define hilps_sysreg_by_name(name)		0
#define hilps_owns_sysreg(r)			false

#endif /* CONFIG_HILPS */
#endif /* __ASSEMBLY__ */
#endif /* __ASM_HILPS_H */
