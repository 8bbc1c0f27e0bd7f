// SPDX-License-Identifier: GPL-2.0-only
/* /dev/hilps, as <hilps/device.h> describes it. */
#include "watch.h"

#include <linux/capability.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

struct exchange {
	struct mutex lock;	/* covers the rest */
	size_t size;		/* of the reply */
	struct hilps_request request;
	union {
		struct hilps_message message;
		struct hilps_record records[HILPS_DEVICE_BATCH];
	} reply;
};

/* Returns the size of the reply. */
static ssize_t serve(struct exchange *x)
{
	const struct hilps_request *request = &x->request;
	int count;

	switch (request->op) {
	case HILPS_REQUEST_TELL:
		if (request->message.op & HILPS_OP_KERNEL)
			return -EACCES;
		x->reply.message = request->message;
		return hilps_tell_and_follow(&x->reply.message) ?: (int)sizeof(x->reply.message);
	case HILPS_REQUEST_BEGIN:
		hilps_log_begin(x->reply.records, request->challenge);
		return sizeof(struct hilps_record);
	case HILPS_REQUEST_READ:
		count = hilps_log_read(x->reply.records, HILPS_DEVICE_BATCH, request->from);
		return count < 0 ? count : count * (ssize_t)sizeof(struct hilps_record);
	case HILPS_REQUEST_CHECK:
		return hilps_log_check(&request->record) ? 0 : -EBADMSG;
	default:
		return -EINVAL;
	}
}

static ssize_t device_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	struct exchange *x = file->private_data;
	ssize_t result;

	if (!capable(CAP_SYS_ADMIN))
		return -EACCES;
	if (size != sizeof(x->request))
		return -EINVAL;

	guard(mutex)(&x->lock);
	result = copy_from_user(&x->request, from, size) ? -EFAULT : serve(x);
	x->size = max_t(ssize_t, result, 0);
	return result < 0 ? result : size;
}

static ssize_t device_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	struct exchange *x = file->private_data;

	guard(mutex)(&x->lock);
	if (size < x->size)
		return -EINVAL;
	if (copy_to_user(to, &x->reply, x->size))
		return -EFAULT;
	size = x->size;
	x->size = 0;
	return size;
}

static int device_open(struct inode *inode, struct file *file)
{
	struct exchange *x;

	if (!capable(CAP_SYS_ADMIN))
		return -EACCES;
	x = kzalloc(sizeof(*x), GFP_KERNEL);
	if (!x)
		return -ENOMEM;
	mutex_init(&x->lock);
	file->private_data = x;
	return stream_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	kfree(file->private_data);
	return 0;
}

static const struct file_operations device_fops = {
	.open		= device_open,
	.release	= device_release,
	.read		= device_read,
	.write		= device_write,
};

static struct miscdevice hilps_device = {
	.minor	= MISC_DYNAMIC_MINOR,
	.name	= HILPS_DEVICE,
	.fops	= &device_fops,
	.mode	= 0600,
};

builtin_misc_device(hilps_device);
