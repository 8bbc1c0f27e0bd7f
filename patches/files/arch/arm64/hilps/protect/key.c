// SPDX-License-Identifier: GPL-2.0-only
/* /sys/kernel/hilps/public_key, in the form that hilps-protect takes. */
#include "protect.h"

#include <linux/fs.h>
#include <linux/kobject.h>
#include <linux/sysfs.h>

#include "../inner-domain/include/hilps/key.h"

static ssize_t public_key_read(struct file *file, struct kobject *kobj, struct bin_attribute *attr,
			       char *buf, loff_t offset, size_t count)
{
	struct hilps_key_file key = { .version = HILPS_PUBLIC_KEY_VERSION };

	if (hilps_mode != HILPS_MODE_ENFORCE)
		return -ENOKEY;

	memcpy(key.magic, HILPS_PUBLIC_KEY_MAGIC, sizeof(key.magic));
	scoped_guard(irqsave) {
		protect_call(HILPS_PUBLIC_KEY, 0, 0, 0);
		memcpy(key.key, hilps_args(), sizeof(key.key));
	}
	return memory_read_from_buffer(buf, count, &offset, &key, sizeof(key));
}

/* It is no secret, but each read keeps interrupts off for long. */
static BIN_ATTR(public_key, 0400, public_key_read, NULL, sizeof(struct hilps_key_file));

static int __init add_public_key(void)
{
	static struct bin_attribute *attributes[] = { &bin_attr_public_key, NULL };
	static const struct attribute_group group = { .name = "hilps", .bin_attrs = attributes };

	return sysfs_update_group(kernel_kobj, &group);
}
late_initcall(add_public_key);
