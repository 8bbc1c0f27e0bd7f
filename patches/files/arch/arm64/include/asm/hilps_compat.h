/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Our own files are written for Linux 6.12. This supplies what they use and an older
 * kernel lacks, and is the only one that asks for the version. Stable kernels and vendors
 * backport some of these, so most are macros that do no harm beside the real thing.
 *
 * It is for arch/arm64/hilps and the tests' modules. No hook may include it.
 */
#ifndef __ASM_HILPS_COMPAT_H
#define __ASM_HILPS_COMPAT_H

#include <linux/version.h>

#define HILPS_BEFORE_6_12	(LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0))
#define HILPS_BEFORE_6_1	(LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0))

#ifdef __ASSEMBLY__

#include <asm/assembler.h>
#include <asm/virt.h>
#if !HILPS_BEFORE_6_1
#include <asm/el2_setup.h>
#endif

	/* What __cpu_setup() did, until C code took it over. Corrupts x1. */
	.macro	reset_fp_and_tags
#if HILPS_BEFORE_6_12
	mov	x1, #3 << 20
	msr	cpacr_el1, x1
#else
	msr	cpacr_el1, xzr
#endif
#if HILPS_BEFORE_6_1 && defined(CONFIG_ARM64_MTE)
	mrs	x1, id_aa64pfr1_el1
	tst	x1, #0xe << ID_AA64PFR1_MTE_SHIFT
	b.eq	.Lno_tags\@
	mov	x1, #SYS_GCR_EL1_RRND | SYS_GCR_EL1_EXCL_MASK
	msr_s	SYS_GCR_EL1, x1
	mrs	x1, cntvct_el0
	ubfiz	x1, x1, #SYS_RGSR_EL1_SEED_SHIFT, #16
	orr	x1, x1, #1 << SYS_RGSR_EL1_SEED_SHIFT	// a seed must not be 0
	msr_s	SYS_RGSR_EL1, x1
	msr_s	SYS_TFSR_EL1, xzr
	msr_s	SYS_TFSRE0_EL1, xzr
.Lno_tags\@:
#endif
	.endm

#else /* __ASSEMBLY__ */

#if HILPS_BEFORE_6_1
#include <linux/syscalls.h>
#include <linux/tracehook.h>
#define hilps_is_dumping(task)		((task)->mm->core_state)
#define hilps_check_address_limit	addr_limit_user_check
#else
#include <linux/resume_user_mode.h>
#define hilps_is_dumping(task)		((task)->signal->core_state)
/* These have no set_fs(). */
#define uaccess_kernel()		false
#define uaccess_disable_not_uao()	((void)0)
#define hilps_check_address_limit()	((void)0)
#define _TIF_FSCHECK			0
#endif

#if !HILPS_BEFORE_6_12
#include <asm/unistd_compat_32.h>
#define hilps_drop_sve_hint()		((void)0)
#else /* All that follows */

#include <linux/arm-smccc.h>
#include <linux/console.h>
#include <linux/memblock.h>
#include <linux/mm.h>
#include <linux/of_address.h>
#include <linux/rmap.h>
#include <linux/sched/mm.h>
#include <linux/swap.h>
#include <uapi/linux/io_uring.h>

#include <asm/daifflags.h>
#include <asm/esr.h>
#include <asm/exception.h>
#include <asm/mmu_context.h>

#if !__has_include(<linux/cleanup.h>)
struct hilps_held {
	void *lock;
	unsigned long flags;
};

#define HILPS_LOCK(name, parameter, value, take, drop)					\
	static __always_inline struct hilps_held hilps_take_##name(parameter)		\
	{										\
		struct hilps_held held = { value };					\
											\
		take;									\
		return held;								\
	}										\
	static __always_inline void __hilps_drop_##name(struct hilps_held held) { drop; } \
	static inline void hilps_drop_##name(struct hilps_held *p) { __hilps_drop_##name(*p); }

HILPS_LOCK(irqsave, void, NULL, local_irq_save(held.flags), local_irq_restore(held.flags));
HILPS_LOCK(preempt, void, NULL, preempt_disable(), preempt_enable());
HILPS_LOCK(rcu, void, NULL, rcu_read_lock(), rcu_read_unlock());
HILPS_LOCK(mutex, struct mutex *lock, lock, mutex_lock(lock), mutex_unlock(held.lock));
HILPS_LOCK(raw_spinlock_irqsave, raw_spinlock_t *lock, lock,
	   raw_spin_lock_irqsave(lock, held.flags),
	   raw_spin_unlock_irqrestore((raw_spinlock_t *)held.lock, held.flags));

#define guard(name)									\
	struct hilps_held __UNIQUE_ID(held) __attribute__((__cleanup__(hilps_drop_##name))) = \
		hilps_take_##name
#define scoped_guard(name, ...)								\
	for (guard(name)(__VA_ARGS__), *__left = NULL; !__left; __left = (void *)1)
#endif

/* Memory */
#define __ptep_get			ptep_get
#define pte_mkinvalid(pte)		__pte((pte_val(pte) & ~PTE_VALID) | PTE_PROT_NONE)
#define pt_index			index
#define page_ptdesc(page)		(page)
#define virt_to_ptdesc			virt_to_page
#define pagetable_pte_ctor		pgtable_pte_page_ctor
#define pagetable_pte_dtor		pgtable_pte_page_dtor
#define pagetable_pmd_ctor		pgtable_pmd_page_ctor
#define pagetable_pmd_dtor		pgtable_pmd_page_dtor
#define pagetable_pud_ctor(page)	((void)0)
#define pagetable_pud_dtor(page)	((void)0)
#define folio_add_lru_vma(folio, vma)	\
	lru_cache_add_inactive_or_unevictable((struct page *)(folio), vma)
#define shrinker_alloc(...)		\
	({ static struct shrinker __only = { .seeks = DEFAULT_SEEKS }; &__only; })

/* The processor */
#define SYS_PAR_EL1_PA			GENMASK_ULL(47, 12)
#define esr_fsc_is_permission_fault(esr) (((esr) & ESR_ELx_FSC_TYPE) == ESR_ELx_FSC_PERM)
#define ptrauth_strip_kernel_insn_pac	ptrauth_clear_pac
#define cpu_has_pac()			((read_sysreg(id_aa64isar1_el1) & GENMASK(11, 4)) || \
					 (read_sysreg_s(SYS_ID_AA64ISAR2_EL1) & GENMASK(15, 12)))
#define alternative_has_cap_unlikely(cap) false	/* only asked for DIT, which stays off */
#define set_pstate_dit(on)		((void)0)

/* Point releases differ in how they offer this, but all can patch it into a MOVZ. */
void spectre_bhb_patch_loop_iter(struct alt_instr *alt, __le32 *old, __le32 *new, int count);
#define get_spectre_bhb_loop_value() ({				\
	__le32 __movz = cpu_to_le32(0xd2800000);		\
								\
	spectre_bhb_patch_loop_iter(NULL, &__movz, &__movz, 1);	\
	(u16)(le32_to_cpu(__movz) >> 5);			\
})

/* System calls. This one expects exceptions to be masked, and may leave them so. */
#define do_el0_svc(regs) do {					\
	local_daif_mask();					\
	do_el0_svc(regs);					\
	local_daif_mask();					\
	local_daif_restore(DAIF_PROCCTX);			\
} while (0)
#define __NR_compat32_syscalls		__NR_compat_syscalls
#define __NR_futex_wake			454
#define __NR_futex_wait			455
enum {
	IORING_OP_READ_MULTISHOT = 49, IORING_OP_WAITID, IORING_OP_FUTEX_WAIT, IORING_OP_FUTEX_WAKE,
	IORING_OP_FUTEX_WAITV, IORING_OP_FTRUNCATE = 55, IORING_OP_BIND, IORING_OP_LISTEN,
};

/* Early 6.1 adds a hint to each function ID, which would then be on no list. */
#ifdef SMCCC_SVE_CHECK
#define hilps_drop_sve_hint()		(smccc_has_sve_hint = false)
#else
#define hilps_drop_sve_hint()		((void)0)
#endif

/* Devices */
#define console_srcu_read_lock()	0
#define console_srcu_read_unlock(cookie) ((void)(cookie))
#define for_each_console_srcu		for_each_console
#define of_property_present(np, name)	(!!of_find_property(np, name, NULL))
#define of_address_count(np) ({					\
	struct resource __res;					\
	int __count = 0;					\
								\
	while (!of_address_to_resource(np, __count, &__res))	\
		__count++;					\
	__count;						\
})

#if !HILPS_BEFORE_6_1

#define shrinker_register(shrinker)		register_shrinker(shrinker, "hilps-tables")
#define folio_add_new_anon_rmap(new, vma, va, flags) page_add_new_anon_rmap(&(new)->page, vma, va)
#define folio_remove_rmap_pte(old, page, vma)	page_remove_rmap(page, vma, false)

#else

/* Memory */
#define shrinker_register(shrinker)		register_shrinker(shrinker)
#define folio_add_new_anon_rmap(new, vma, va, flags) page_add_new_anon_rmap(new, vma, va, false)
#define folio_remove_rmap_pte(old, page, vma)	page_remove_rmap(page, false)
#define page_folio(page)		(page)
#define folio_mapcount			page_mapcount
#define is_cow_mapping(flags)		(((flags) & (VM_SHARED | VM_MAYWRITE)) == VM_MAYWRITE)
#define vma_lookup(mm, address)		find_vma_intersection(mm, address, (address) + 1)
#define vunmap_range(start, end)	unmap_kernel_range(start, (end) - (start))
#define might_alloc(gfp)		might_sleep_if(gfpflags_allow_blocking(gfp))
#define expand_stack_locked		expand_stack
#define pfn_is_map_memory		pfn_valid
#define PAGE_ALIGN_DOWN(address)	ALIGN_DOWN(address, PAGE_SIZE)
#define MEMBLOCK_ALLOC_NOLEAKTRACE	MEMBLOCK_ALLOC_KASAN
#define P4D_TYPE_TABLE			PUD_TYPE_TABLE
#define P4D_TABLE_UXN			BIT_ULL(60)

/* Another owner may have a swap entry for it, or a migration entry while it is locked. */
#define PageAnonExclusive(page)	\
	(page_mapcount(page) == 1 && !PageSwapCache(page) && !PageLocked(page))

static inline size_t fault_in_safe_writeable(const char __user *start, size_t size)
{
	unsigned long va = (unsigned long)start & PAGE_MASK, end = (unsigned long)start + size;

	mmap_read_lock(current->mm);
	while (va < end && !fixup_user_fault(current->mm, va, FAULT_FLAG_WRITE, NULL))
		va += PAGE_SIZE;
	mmap_read_unlock(current->mm);
	return va < end ? size : 0;
}

/* The processor */
#define TCR_TBID1			BIT_ULL(52)
#define dcache_clean_inval_poc(start, end) __flush_dcache_area((void *)(start), (end) - (start))
#define icache_inval_all_pou		__flush_icache_all
#define mte_disable_tco_entry(task)	asm(ALTERNATIVE("nop", SET_PSTATE_TCO(0), ARM64_MTE))
extern phys_addr_t __fdt_pointer;

static inline void cpu_install_ttbr0(phys_addr_t root, u64 t0sz)
{
	local_flush_tlb_all();
	sysreg_clear_set(tcr_el1, TCR_T0SZ_MASK, t0sz);
	isb();
	write_sysreg(root, ttbr0_el1);
	isb();
}

/* No feature can be overridden. */
struct arm64_ftr_override {
	u64 val, mask;
};

#define id_aa64pfr0_override		((struct arm64_ftr_override){})
#define id_aa64pfr1_override		id_aa64pfr0_override
#define id_aa64smfr0_override		id_aa64pfr0_override

/* Tasks and system calls */
#define SYSTEM_FREEING_INITMEM		SYSTEM_RUNNING
#define read_thread_flags()		READ_ONCE(current_thread_info()->flags)
#define resume_user_mode_work(regs)	\
	({ tracehook_notify_resume(regs); rseq_handle_notify_resume(NULL, regs); })
#define __NR_futex_waitv		449
enum {
	IORING_OP_MKDIRAT = 37, IORING_OP_SYMLINKAT, IORING_OP_LINKAT,
	IORING_OP_FSETXATTR = 41, IORING_OP_SETXATTR, IORING_OP_FGETXATTR, IORING_OP_GETXATTR,
	IORING_OP_SOCKET, IORING_OP_URING_CMD, IORING_OP_SEND_ZC, IORING_OP_SENDMSG_ZC,
};

#endif /* HILPS_BEFORE_6_1 */
#endif /* HILPS_BEFORE_6_12 */
#endif /* __ASSEMBLY__ */
#endif /* __ASM_HILPS_COMPAT_H */
