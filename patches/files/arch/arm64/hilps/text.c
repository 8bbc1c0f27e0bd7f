// SPDX-License-Identifier: GPL-2.0-only
/* Change kernel text, which has no writable alias, through calls. */
#include "internal.h"

#include <linux/mm.h>
#include <linux/set_memory.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include <asm/cpufeature.h>
#include <asm/sections.h>
#include <asm/tlbflush.h>

static bool in_image(const void *addr)
{
	return addr >= (void *)_text && addr < (void *)_end;
}

static int write_chunk(void *addr, const void *src, size_t len, unsigned long caller)
{
	phys_addr_t pa;

	if (in_image(addr)) {
		pa = __pa_symbol(addr);
	} else {
		struct page *page = vmalloc_to_page(addr);

		if (!page)
			return -EFAULT;
		/* A module is patched before it becomes text, too. */
		if (pte_write(__ptep_get(virt_to_kpte((unsigned long)addr))))
			return copy_to_kernel_nofault(addr, src, len);
		pa = page_to_phys(page) + offset_in_page(addr);
	}

	guard(irqsave)();
	memcpy(hilps_args(), src, len);
	if (hilps_refused(hilps_call_from(caller, HILPS_CALL_PATCH_TEXT, pa, len, 0)))
		return -EPERM;
	return 0;
}

/* With @repeat, @src holds HILPS_MAX_PATCH bytes that serve for every chunk. */
static int write_text(void *addr, const void *src, size_t len, bool repeat, unsigned long caller)
{
	size_t done, size;
	int ret = 0;

	for (done = 0; done < len && !ret; done += size) {
		size = min_t(size_t, len - done,
			     HILPS_MAX_PATCH - (unsigned long)(addr + done) % HILPS_MAX_PATCH);
		ret = write_chunk(addr + done, repeat ? src : src + done, size, caller);
	}
	return ret;
}

int hilps_write_text(void *addr, const void *src, size_t len)
{
	/* ftrace_init() makes tens of thousands, while the linear alias is writable. */
	if (!system_capabilities_finalized() && in_image(addr) &&
	    !copy_to_kernel_nofault(lm_alias(addr), src, len))
		return 0;

	return write_text(addr, src, len, false, _RET_IP_);
}

int hilps_fill_text(void *addr, u32 insn, size_t len)
{
	u32 pattern[HILPS_MAX_PATCH / sizeof(insn)];

	memset32(pattern, insn, ARRAY_SIZE(pattern));
	return write_text(addr, pattern, len, true, _RET_IP_);
}

/*
 * Init memory must lose its mapping before the page allocator gets it, and not
 * after: with it, init text stays read-only and init data cannot become tables.
 */
void hilps_free_initmem(void)
{
	void *start = lm_alias(__inittext_begin), *end = lm_alias(__inittext_end);

	vunmap_range((unsigned long)__init_begin, (unsigned long)__init_end);
	for (void *va = start; va < end; va += PAGE_SIZE)
		set_direct_map_default_noflush(virt_to_page(va));
	flush_tlb_kernel_range((unsigned long)start, (unsigned long)end);
}
