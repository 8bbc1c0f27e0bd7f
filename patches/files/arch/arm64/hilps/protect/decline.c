// SPDX-License-Identifier: GPL-2.0-only
/*
 * The inner domain drops the pages that a call replaces before Linux sees that call.
 * So find out first whether Linux would fail it, and leave them as they are.
 */
#include "protect.h"

#include <linux/file.h>
#include <linux/fs.h>

static int mmap_error(unsigned long prot, unsigned long flags, int number, unsigned long offset)
{
	if (offset_in_page(offset))
		return -EINVAL;
	if (flags & MAP_ANONYMOUS)
		return 0;

	CLASS(fd, fd)(number);
	if (fd_empty(fd))
		return -EBADF;
	if (!(fd_file(fd)->f_mode & FMODE_READ))
		return -EACCES;
	if ((flags & MAP_SHARED) && (prot & PROT_WRITE) && !(fd_file(fd)->f_mode & FMODE_WRITE))
		return -EACCES;
	return fd_file(fd)->f_op->mmap ? 0 : -ENODEV;
}

static int discard_error(unsigned long start, unsigned long size)
{
	VMA_ITERATOR(vmi, current->mm, start);
	struct vm_area_struct *vma;
	int error = 0;

	mmap_read_lock(current->mm);
	for_each_vma_range(vmi, vma, start + size)
		if (vma->vm_flags & VM_LOCKED)
			error = -EINVAL;
	mmap_read_unlock(current->mm);
	return error;
}

int hilps_foresee_error(const struct pt_regs *regs, unsigned int number)
{
	const u64 *x = regs->regs;

	if (number == __NR_mmap && (x[3] & MAP_FIXED))
		return mmap_error(x[2], x[3], x[4], x[5]);
	return number == __NR_madvise && x[1] ? discard_error(x[0], x[1]) : 0;
}
