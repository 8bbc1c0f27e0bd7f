/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's side of protected processes. None of it is trusted.
 *
 * To Linux, the inner domain is a secondary MMU, as KVM's stage 2 is. A page's frame is
 * hidden when the process first uses it, and exposed again, encrypted, before Linux
 * changes its PTE. Meanwhile that PTE is present but invalid.
 */
#ifndef __HILPS_PROTECT_H
#define __HILPS_PROTECT_H

#include "../internal.h"

#include <linux/hilps_protect.h>
#include <linux/kref.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/mmu_notifier.h>

#include <asm/unistd.h>

#include "../inner-domain/include/hilps/protect.h"

/* What a process and its forks need of their container. */
struct hilps_image {
	struct kref kref;
	u32 pages;
	u8 tags[][HILPS_PAGE_TAG_SIZE];
};

struct hilps_space {
	struct mmu_notifier notifier;
	struct kref kref;		/* its threads, and its mm until that is released */
	u64 handle;
	struct hilps_image *image;

	/* Held for writing through a call that changes the mappings. Comes before mmap_lock. */
	struct rw_semaphore mappings;
	struct task_struct *owner;
	bool forking;
	unsigned int replacing;		/* counts; odd while a call replaces a mapping */

	/* Orders HILPS_MAP_PAGE against the start of an invalidation. Comes after a PTE's lock. */
	raw_spinlock_t lock;
	unsigned int invalidations;
	bool wiped;
};

struct hilps_thread {
	u64 handle;
	struct hilps_space *space;
	long result;			/* of its system call, until it next runs */
	struct hilps_thread *child;	/* of a clone, until a task has it */
	sigset_t mask;			/* of signals, to restore after a fork */
	bool prepared;			/* for the call that it is in */
};

static __always_inline u64 protect_call(enum hilps_protect_op op, u64 handle, u64 a, u64 b)
{
	return hilps_call(HILPS_CALL_PROTECT, handle | op, a, b).result;
}

static inline bool hilps_replaces_mapping(const struct pt_regs *regs, unsigned int number)
{
	return (number == __NR_mmap && (regs->regs[3] & MAP_FIXED)) ||
	       (number == __NR_mremap && (regs->regs[3] & MREMAP_FIXED));
}

#define hilps_for_each_vma(vma, mm, start, end)				\
	for (vma = find_vma(mm, start); vma && vma->vm_start < (end);	\
	     vma = find_vma(mm, vma->vm_end))

/* NULL if there is no table at that level. */
static inline pmd_t *hilps_find_pmd(struct mm_struct *mm, unsigned long address)
{
	p4d_t *p4d = p4d_offset(pgd_offset(mm, address), address);
	pud_t *pud = p4d_present(READ_ONCE(*p4d)) ? pud_offset(p4d, address) : NULL;

	return pud && pud_table(READ_ONCE(*pud)) ? pmd_offset(pud, address) : NULL;
}

/* decline.c */
int hilps_foresee_error(const struct pt_regs *regs, unsigned int number);

/* fault.c */
bool hilps_is_hidden(struct page *page);

/* page.c */
int hilps_supply_page(struct hilps_space *space, u64 need);

/* run.c */
void hilps_syscall(struct pt_regs *regs, unsigned int number);
void hilps_plain_syscall(struct pt_regs *regs, unsigned int number);

/* signal.c */
bool hilps_must_restart(long result);
void hilps_handle_signal(struct hilps_thread *thread, struct pt_regs *regs);
void hilps_signal_bad_page(u64 need, int error);
void hilps_signal_trap(unsigned int class);

/* space.c */
bool hilps_give_frames(gfp_t gfp);
void hilps_take_spare_frames(void);
bool hilps_must_repeat(u64 outcome);
void hilps_image_put(struct hilps_image *image);
struct hilps_space *hilps_space_new(u64 handle, struct hilps_image *image);
int hilps_space_attach(struct hilps_space *space, struct mm_struct *mm);
void hilps_space_wipe(struct hilps_space *space);
void hilps_space_put(struct hilps_space *space);

/* thread.c */
struct hilps_thread *hilps_thread_new(u64 handle, struct hilps_space *space);
void hilps_thread_end(struct hilps_thread **thread);
void hilps_prepared_syscall(struct hilps_thread *thread, struct pt_regs *regs,
			    unsigned int number);

/* uaccess.c. The first three are where hilps_divert leads, and where it comes back to. */
typedef unsigned long hilps_copy_from_t(void *to, const void __user *from, unsigned long size);
typedef unsigned long hilps_copy_to_t(void __user *to, const void *from, unsigned long size);
typedef unsigned long hilps_clear_t(void __user *to, unsigned long size);

hilps_copy_from_t hilps_copy_from_user, hilps_plain_copy_from_user;
hilps_copy_to_t hilps_copy_to_user, hilps_plain_copy_to_user;
hilps_clear_t hilps_clear_user, hilps_plain_clear_user;

#endif /* __HILPS_PROTECT_H */
