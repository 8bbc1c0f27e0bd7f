// SPDX-License-Identifier: GPL-2.0-only
/*
 * A kernel that pries into a process. An ioctl on hilps_spy in debugfs does one of the
 * things in ../spy.h.
 */
#include <linux/debugfs.h>
#include <linux/kprobes.h>
#include <linux/migrate.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/swap.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "older.h"
#include "spy_scc.h"

/* None of these is exported. */
static typeof(lru_add_drain_all) *drain;
#if HILPS_BEFORE_6_12
#define ISOLATE	"isolate_lru_page"
static int (*isolate)(struct page *page);
#else
#define ISOLATE	"isolate_folio_to_list"
static typeof(isolate_folio_to_list) *isolate;
#endif
static typeof(migrate_pages) *migrate;
static typeof(putback_movable_pages) *put_back;

static struct dentry *file;

/* Two words at a time, so that no copy of a secret is left for the next search to find. */
static long count_secrets(const u64 *page, u64 seed)
{
	u64 last = 0, word;
	long count = 0;

	pagefault_disable();
	for (int i = 0; i < PAGE_SIZE / sizeof(word); i++, last = word) {
		__get_kernel_nofault(&word, &page[i], u64, fault);
		count += is_secret(last, word, seed);
	}
fault:
	pagefault_enable();
	return count;
}

static bool is_readable(const void *address)
{
	asm volatile("at s1e1r, %0; isb" : : "r" (address));
	return !(read_sysreg_par() & SYS_PAR_EL1_F);
}

static long is_unmapped(const u64 *page, u64 unused)
{
	guard(irqsave)();
	return !is_readable(page);
}

static long sum_over_ram(long (*count)(const u64 *page, u64 seed), u64 seed)
{
	long sum = 0;
	int node;

	/* Not from PHYS_OFFSET, which KASLR can make negative. */
	for_each_online_node(node) {
		for (unsigned long pfn = node_start_pfn(node); pfn < node_end_pfn(node); pfn++) {
			if (pfn_is_map_memory(pfn))
				sum += count(pfn_to_kaddr(pfn), seed);
			cond_resched();
		}
	}
	return sum;
}

static long search_alias(struct page *page, u64 seed)
{
	u64 *alias = vmap(&page, 1, VM_MAP, PAGE_KERNEL_RO);
	long count;

	if (!alias)
		return -ENOMEM;
	count = count_secrets(alias, seed);
	vunmap(alias);
	return count;
}

#if HILPS_BEFORE_6_12
static struct page *new_frame(struct page *old, unsigned long unused)
{
	return alloc_page(GFP_HIGHUSER_MOVABLE);
}

static void take_off_lru(struct page *page, struct list_head *list)
{
	if (isolate(page))
		return;
	inc_node_page_state(page, NR_ISOLATED_ANON + !PageSwapBacked(page));
	list_add(&page->lru, list);
}
#else
static struct folio *new_frame(struct folio *old, unsigned long unused)
{
	return folio_alloc(GFP_HIGHUSER_MOVABLE, folio_order(old));
}

static void take_off_lru(struct page *page, struct list_head *list)
{
	isolate(page_folio(page), list);
}
#endif

/* Returns whether it has moved. */
static long migrate_frame(struct page *page)
{
	LIST_HEAD(list);
	bool moved;

	page = compound_head(page);
	drain();
	if (!get_page_unless_zero(page))
		return 0;
	take_off_lru(page, &list);
	put_page(page);
	if (list_empty(&list))
		return 0;
#if HILPS_BEFORE_6_1
	moved = !migrate(&list, new_frame, NULL, 0, MIGRATE_SYNC, MR_SYSCALL);
#else
	moved = !migrate(&list, new_frame, NULL, 0, MIGRATE_SYNC, MR_SYSCALL, NULL);
#endif
	put_back(&list);
	return moved;
}

static long spy_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct spy_request request;
	struct page *page;

	if (copy_from_user(&request, (void __user *)argument, sizeof(request)))
		return -EFAULT;

	page = pfn_valid(request.pfn) ? pfn_to_page(request.pfn) : NULL;
	switch (command) {
	case SPY_SEARCH_RAM:
		return sum_over_ram(count_secrets, request.seed);
	case SPY_COUNT_UNMAPPED:
		return sum_over_ram(is_unmapped, 0);
	case SPY_SEARCH_ALIAS:
		return page ? search_alias(page, request.seed) : -EINVAL;
	case SPY_MIGRATE:
		return page ? migrate_frame(page) : -EINVAL;
	default:
		return IS_ENABLED(CONFIG_HILPS_SCC) ? spy_on_scc(command, &request) : -ENOTTY;
	}
}

static const struct file_operations spy_fops = {
	.owner		= THIS_MODULE,
	.unlocked_ioctl	= spy_ioctl,
};

static void *find(const char *name)
{
	struct kprobe probe = { .symbol_name = name, .flags = KPROBE_FLAG_DISABLED };

	if (register_kprobe(&probe))
		return NULL;
	unregister_kprobe(&probe);
	return probe.addr;
}

static int __init spy_init(void)
{
	drain = find("lru_add_drain_all");
	isolate = find(ISOLATE);
	migrate = find("migrate_pages");
	put_back = find("putback_movable_pages");
	if (!drain || !isolate || !migrate || !put_back)
		return -ENOENT;

	file = debugfs_create_file(KBUILD_MODNAME, 0400, NULL, NULL, &spy_fops);
	return PTR_ERR_OR_ZERO(file);
}
module_init(spy_init);

static void __exit spy_exit(void)
{
	debugfs_remove(file);
}
module_exit(spy_exit);

MODULE_DESCRIPTION("Looks for the secrets of protected processes and sealed modules");
MODULE_LICENSE("GPL");
MODULE_INFO(test, "Y");
