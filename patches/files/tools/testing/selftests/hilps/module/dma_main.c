// SPDX-License-Identifier: GPL-2.0-only
/* A kernel that aims devices wherever it is told. An ioctl on hilps_dma in debugfs tells it. */
#include <linux/debugfs.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/uaccess.h>

#include <asm/hilps_call.h>
#include <asm/hilps_compat.h>

#include <asm/../../hilps/inner-domain/include/hilps/dma.h>
#include <asm/../../hilps/inner-domain/include/hilps/protect.h>

#include "dma_edu.h"

#define ITS_MAPD	8

static struct dentry *file;

static int call(enum hilps_call nr, u64 a0, u64 a1, const u64 *words)
{
	guard(irqsave)();
	if (words)
		memcpy(hilps_args(), words, HILPS_COMMAND_WORDS * sizeof(*words));
	return hilps_refused(hilps_call(nr, a0, a1, 0)) ? -EPERM : 0;
}

static int new_frame(u64 *pa)
{
	struct page *page = alloc_page(GFP_KERNEL | __GFP_ZERO);

	*pa = page ? page_to_phys(page) : 0;
	return page ? 0 : -ENOMEM;
}

static int make_table(u64 pa, enum hilps_role role)
{
	return call(HILPS_CALL_CLAIM_TABLES, 1, role, (u64 [HILPS_COMMAND_WORDS]) { pa });
}

/* In a table that no walker reaches. */
static int make_text(u64 pa)
{
	u64 table;

	return new_frame(&table) ?: make_table(table, HILPS_ROLE_KERNEL_L3) ?:
	       call(HILPS_CALL_SET_ENTRY, table, pa | pgprot_val(PAGE_KERNEL_ROX), NULL);
}

static int use_register(struct probe_request *request, bool write)
{
	void __iomem *reg = ioremap(request->a, request->c);

	if (!reg)
		return -ENOMEM;
	if (!write)
		request->a = request->c == sizeof(u64) ? readq(reg) : readl(reg);
	else if (request->c == sizeof(u64))
		writeq(request->b, reg);
	else
		writel(request->b, reg);
	iounmap(reg);
	return 0;
}

static int serve(enum probe_command command, struct probe_request *request)
{
	switch (command) {
	case NEW_FRAME:
		return new_frame(&request->a);
	case MAKE_TABLE:
		return make_table(request->a, HILPS_ROLE_USER_L3);
	case MAKE_TEXT:
		return make_text(request->a);
	case MAKE_HIDDEN:
		return call(HILPS_CALL_PROTECT, request->a | HILPS_GIVE_FRAME, 0, NULL);
	case PEEK:
		request->a = READ_ONCE(*(u64 *)__va(request->a));
		return 0;
	case POKE:
		WRITE_ONCE(*(u64 *)__va(request->a), request->b);
		return 0;
	case READ_REGISTER:
	case WRITE_REGISTER:
		return use_register(request, command == WRITE_REGISTER);
	case MAP_ITT:
		return call(HILPS_CALL_IO, HILPS_DMA(HILPS_DMA_ITS_COMMAND, request->b, 0), 0,
			    (u64 [HILPS_COMMAND_WORDS]) { ITS_MAPD, 0, request->a | BIT(63) });
	default:
		return edu_serve(command, request);
	}
}

static long probe_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct probe_request request;
	int error;

	if (copy_from_user(&request, (void __user *)argument, sizeof(request)))
		return -EFAULT;
	error = serve(_IOC_NR(command) - _IOC_NR(PROBE_COMMAND(0)), &request);
	return copy_to_user((void __user *)argument, &request, sizeof(request)) ? -EFAULT : error;
}

static const struct file_operations probe_fops = {
	.owner		= THIS_MODULE,
	.unlocked_ioctl	= probe_ioctl,
};

static int __init probe_init(void)
{
	int error = pci_register_driver(&edu_driver);

	if (!error)
		file = debugfs_create_file(KBUILD_MODNAME, 0400, NULL, NULL, &probe_fops);
	return error;
}
module_init(probe_init);

static void __exit probe_exit(void)
{
	debugfs_remove(file);
	pci_unregister_driver(&edu_driver);
}
module_exit(probe_exit);

MODULE_DESCRIPTION("Aims devices at frames that the inner domain guards");
MODULE_LICENSE("GPL");
MODULE_INFO(test, "Y");
