// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stands in for a vendor's closed driver: it declares a proprietary licence, and
 * so may use no GPL-only symbol. A read of its device gives one word that came
 * through vmalloc() and one through ioremap(). vendor_user.c maps its pages.
 */
#include <linux/io.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "vendor.h"

static struct page *page;

static ssize_t vendor_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	void __iomem *rtc = ioremap(PL031_BASE, PAGE_SIZE);
	u32 *memory = vmalloc(SZ_4M);
	struct vendor_words words;
	ssize_t ret = -ENOMEM;

	if (rtc && memory) {
		/* What the process wrote to its mapping takes the long way back. */
		memset32(memory, *(u32 *)page_address(page), SZ_4M / sizeof(u32));
		words.echo = READ_ONCE(memory[SZ_4M / sizeof(u32) - 1]);
		words.part = readl(rtc + PL031_PART);
		ret = simple_read_from_buffer(to, size, &(loff_t){ 0 }, &words, sizeof(words));
	}
	vfree(memory);
	if (rtc)
		iounmap(rtc);
	return ret;
}

static int vendor_mmap(struct file *file, struct vm_area_struct *vma)
{
	unsigned long pfn = vma->vm_pgoff == VENDOR_DEVICE ? PHYS_PFN(PL031_BASE) :
							     page_to_pfn(page);

	if (vma_pages(vma) != 1)
		return -EINVAL;
	if (vma->vm_pgoff == VENDOR_INSERTED)
		return vm_insert_page(vma, vma->vm_start, page);
	/* As a careless driver would, leave PROT_EXEC as the process asked for it. */
	return remap_pfn_range(vma, vma->vm_start, pfn, PAGE_SIZE, vma->vm_page_prot);
}

static const struct file_operations vendor_fops = {
	.owner	= THIS_MODULE,
	.read	= vendor_read,
	.mmap	= vendor_mmap,
};

static struct miscdevice device = {
	.minor	= MISC_DYNAMIC_MINOR,
	.name	= "vendor",
	.fops	= &vendor_fops,
};

static int __init vendor_init(void)
{
	int ret;

	page = alloc_page(GFP_KERNEL | __GFP_ZERO);
	if (!page)
		return -ENOMEM;
	ret = misc_register(&device);
	if (ret)
		__free_page(page);
	return ret;
}
module_init(vendor_init);

static void __exit vendor_exit(void)
{
	misc_deregister(&device);
	__free_page(page);
}
module_exit(vendor_exit);

MODULE_DESCRIPTION("A driver that maps memory in all the usual ways");
MODULE_LICENSE("Proprietary");
