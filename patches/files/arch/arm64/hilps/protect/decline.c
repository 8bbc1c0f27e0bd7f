// SPDX-License-Identifier: GPL-2.0-only
/*
 * The inner domain drops the pages that a call replaces before Linux sees that call.
 * So find out first whether Linux would fail it, and leave them as they are.
 */
#include "protect.h"

#include <linux/file.h>
#include <linux/fs.h>

static int file_error(const struct file *file, unsigned long prot, unsigned long flags)
{
	if (!(file->f_mode & FMODE_READ))
		return -EACCES;
	if ((flags & MAP_SHARED) && (prot & PROT_WRITE) && !(file->f_mode & FMODE_WRITE))
		return -EACCES;
	return file->f_op->mmap ? 0 : -ENODEV;
}

static int mmap_error(unsigned long prot, unsigned long flags, int fd, unsigned long offset)
{
	struct file *file;
	int error;

	if (offset_in_page(offset))
		return -EINVAL;
	if (flags & MAP_ANONYMOUS)
		return 0;

	file = fget(fd);
	if (!file)
		return -EBADF;
	error = file_error(file, prot, flags);
	fput(file);
	return error;
}

static int discard_error(unsigned long start, unsigned long size)
{
	struct vm_area_struct *vma;
	int error = 0;

	mmap_read_lock(current->mm);
	hilps_for_each_vma(vma, current->mm, start, start + size)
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
