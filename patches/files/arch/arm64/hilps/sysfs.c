// SPDX-License-Identifier: GPL-2.0-only
/* /sys/kernel/hilps */
#include "internal.h"

#include <linux/init.h>
#include <linux/kobject.h>
#include <linux/sysfs.h>

static ssize_t mode_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", hilps_mode_name());
}

static ssize_t switch_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", hilps_switch_name());
}

static ssize_t dma_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", hilps_dma_coverage());
}

static u64 read_stat(int index)
{
	return hilps_call(HILPS_CALL_READ_STAT, index, 0, 0).result;
}

static ssize_t stats_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	u64 calls = 0;
	int len = 0;

	for (int i = 0; i < HILPS_FIRST_EVENT; i++) {
		u64 count = read_stat(i);

		if (i < HILPS_NR_CALLS)
			calls += count;
		len += sysfs_emit_at(buf, len, "%s %llu\n", hilps_stat_names[i], count);
	}
	return len + sysfs_emit_at(buf, len, "calls %llu\n", calls);
}

static ssize_t events_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	int len = 0;

	for (int i = 0; i < HILPS_NR_EVENTS; i++) {
		u64 count = read_stat(HILPS_FIRST_EVENT + i) + atomic64_read(&hilps_pool_events[i]);

		len += sysfs_emit_at(buf, len, "%s %llu\n", hilps_stat_names[HILPS_FIRST_EVENT + i],
				     count);
	}
	return len;
}

static struct kobj_attribute mode_attr = __ATTR_RO(mode);
static struct kobj_attribute switch_attr = __ATTR_RO(switch);
static struct kobj_attribute dma_attr = __ATTR_RO(dma);
static struct kobj_attribute stats_attr = __ATTR_RO(stats);
static struct kobj_attribute events_attr = __ATTR_RO(events);

static struct attribute *hilps_attrs[] = {
	&mode_attr.attr,
	&switch_attr.attr,
	&dma_attr.attr,
	&stats_attr.attr,
	&events_attr.attr,
	NULL
};

static const struct attribute_group hilps_group = {
	.name	= "hilps",
	.attrs	= hilps_attrs,
};

static int __init hilps_sysfs_init(void)
{
	return sysfs_create_group(kernel_kobj, &hilps_group);
}
subsys_initcall(hilps_sysfs_init);
