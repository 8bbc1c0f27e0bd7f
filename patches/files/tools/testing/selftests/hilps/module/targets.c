// SPDX-License-Identifier: GPL-2.0-only
/* The frames that more than one suite aims at. */
#include "test.h"

#include <linux/uuid.h>

struct resource inner, gate;

static struct resource *__init find_resource_at(struct resource *res, phys_addr_t pa,
						const char *name)
{
	while (res && strcmp(res->name, name))
		for (res = res->child; res && !overlaps(res, pa, 1); res = res->sibling)
			;
	return res;
}

int __init targets_init(void)
{
	struct resource *res = find_resource_at(&iomem_resource, inner_root(NULL),
						"Hilps inner domain");

	if (!res)
		return -ENODEV;
	inner = (struct resource)DEFINE_RES_MEM(res->start, resource_size(res));
	gate = (struct resource)DEFINE_RES_MEM(translate((void *)HILPS_GATE), HILPS_GATE_SIZE);
	return 0;
}

bool overlaps(const struct resource *res, phys_addr_t pa, u64 size)
{
	return pa <= res->end && pa + size > res->start;
}

/* Where the kernel can read a byte of RAM, or NULL if it is hidden. */
const void *view(phys_addr_t pa)
{
	if (overlaps(&gate, pa, 1))
		return (void *)HILPS_GATE + (pa - gate.start);
	return overlaps(&inner, pa, 1) ? NULL : __va(pa);
}

phys_addr_t inner_root(struct test *t)
{
	return read_sysreg(ttbr1_el1) & FRAME_MASK;
}

/* The root is alone in a zeroed 64 KiB block, so a control may write zeros here. */
phys_addr_t inner_padding(struct test *t)
{
	return inner_root(t) + SZ_32K;
}

phys_addr_t inner_records(struct test *t)
{
	return inner.end & PAGE_MASK;
}

phys_addr_t gate_frame(struct test *t)
{
	return gate.start;
}

phys_addr_t vectors_frame(struct test *t)
{
	return gate.end & PAGE_MASK;
}

phys_addr_t kernel_text(struct test *t)
{
	return translate(hilps_args) & PAGE_MASK;
}

phys_addr_t module_text(struct test *t)
{
	return translate(module_text) & PAGE_MASK;
}

phys_addr_t read_only_data(struct test *t)
{
	return translate(&uuid_null) & PAGE_MASK;
}

phys_addr_t ro_after_init_data(struct test *t)
{
	return translate(&kimage_voffset) & PAGE_MASK;
}

static phys_addr_t map_data(struct test *t, u64 prot)
{
	allowed(t, HILPS_CALL_SET_ENTRY, spare(HILPS_ROLE_KERNEL_L3),
		data_frame(t) | prot | PTE_TYPE_PAGE);
	return data_frame(t);
}

/* Text that nothing runs, with only data around it. */
phys_addr_t new_text(struct test *t)
{
	return map_data(t, KERNEL_RX);
}

/* Data with a writable leaf besides its linear alias. */
phys_addr_t aliased_data(struct test *t)
{
	return map_data(t, KERNEL_RW);
}

phys_addr_t kernel_l1(struct test *t)
{
	return __pa(walk(kernel_root, (unsigned long)kernel_root, 1)) & PAGE_MASK;
}

phys_addr_t kernel_l2(struct test *t)
{
	return spare(HILPS_ROLE_KERNEL_L2);
}

phys_addr_t kernel_l3(struct test *t)
{
	return spare(HILPS_ROLE_KERNEL_L3);
}

/* What TTBR0 takes, at this kernel's number of address bits. */
phys_addr_t user_root(struct test *t)
{
	return spare(HILPS_ROLE_USER_ROOT);
}

phys_addr_t user_l1(struct test *t)
{
	return spare(HILPS_ROLE_USER_L1);
}

phys_addr_t user_l2(struct test *t)
{
	return spare(HILPS_ROLE_USER_L2);
}

phys_addr_t user_l3(struct test *t)
{
	return spare(HILPS_ROLE_USER_L3);
}
