// SPDX-License-Identifier: GPL-2.0-only
/* Work for the benchmarks that only the kernel can do. Write a count to a parameter. */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

static int vmalloc_once(void)
{
	void *memory = vmalloc(SZ_64K);

	vfree(memory);
	return memory ? 0 : -ENOMEM;
}

static int remap_once(void)
{
	struct page *page = alloc_page(GFP_KERNEL);
	void *alias = page ? vm_map_ram(&page, 1, NUMA_NO_NODE) : NULL;

	if (alias)
		vm_unmap_ram(alias, 1);
	if (page)
		__free_page(page);
	return alias ? 0 : -ENOMEM;
}

static int repeat(const char *value, const struct kernel_param *kp)
{
	int (*once)(void) = kp->arg;
	unsigned int count;
	int ret = kstrtouint(value, 0, &count);

	/* Writers on other CPUs must not queue for the parameters' own lock. */
	kernel_param_unlock(THIS_MODULE);
	for (; !ret && count; count--) {
		ret = once();
		cond_resched();
	}
	kernel_param_lock(THIS_MODULE);
	return ret;
}

static const struct kernel_param_ops repeat_ops = { .set = repeat };

module_param_cb(vmalloc, &repeat_ops, vmalloc_once, 0200);
module_param_cb(remap, &repeat_ops, remap_once, 0200);

MODULE_DESCRIPTION("Hilps benchmarks");
MODULE_LICENSE("GPL");
