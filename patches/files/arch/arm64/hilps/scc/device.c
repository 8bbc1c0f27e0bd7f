// SPDX-License-Identifier: GPL-2.0-only
/* /dev/hilps-scc, as <hilps/scc_device.h> describes it. */
#include "scc.h"

#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/pid.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

static long serve(struct hilps_scc *scc, unsigned int command, void __user *user)
{
	switch (command) {
	case HILPS_IOC_INVOKE:
		return hilps_scc_invoke(scc, user);
	case HILPS_IOC_RESUME:
		return hilps_scc_resume(scc, user);
	case HILPS_IOC_REGISTER:
		return hilps_scc_register(scc, user);
	case HILPS_IOC_STATS:
		return copy_to_user(user, &scc->stats, sizeof(scc->stats)) ? -EFAULT : 0;
	default:
		return -ENOTTY;
	}
}

static long device_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct hilps_scc *scc = file->private_data;
	long result = mutex_lock_killable(&scc->lock);

	if (result)
		return result;
	result = serve(scc, command, (void __user *)argument);
	mutex_unlock(&scc->lock);
	return result;
}

static int device_open(struct inode *inode, struct file *file)
{
	struct hilps_scc *scc = kzalloc(sizeof(*scc), GFP_KERNEL_ACCOUNT);

	if (!scc)
		return -ENOMEM;
	mutex_init(&scc->lock);
	xa_init_flags(&scc->pages, XA_FLAGS_ACCOUNT);
	xa_init_flags(&scc->window, XA_FLAGS_ACCOUNT);
	INIT_LIST_HEAD(&scc->queue);
	file->private_data = scc;
	return nonseekable_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	struct hilps_scc *scc = file->private_data;

	hilps_scc_end(scc);
	put_pid(scc->caller);
	kfree(scc);
	return 0;
}

static const struct file_operations device_fops = {
	.open		= device_open,
	.release	= device_release,
	.unlocked_ioctl	= device_ioctl,
	.compat_ioctl	= compat_ptr_ioctl,
};

static struct miscdevice scc_device = {
	.minor	= MISC_DYNAMIC_MINOR,
	.name	= HILPS_SCC_DEVICE,
	.fops	= &device_fops,
	.mode	= 0600,
};

builtin_misc_device(scc_device);
