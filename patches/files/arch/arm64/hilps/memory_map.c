// SPDX-License-Identifier: GPL-2.0-only
/*
 * Describe the machine to the inner domain. It lets leaves map only what is
 * listed here, since any other address may be a mirror of RAM.
 */
#include "internal.h"

#include <linux/acpi.h>
#include <linux/libfdt.h>
#include <linux/memblock.h>
#include <linux/of.h>
#include <linux/of_address.h>
#include <linux/of_fdt.h>

#include <asm/setup.h>

struct hilps_boot hilps_boot __initdata;

/* Add to a sorted list, merging what touches. Returns false if it is full. */
static bool __init insert_range(struct hilps_range *list, u64 *count, u64 max,
				u64 start, u64 end)
{
	u64 first = 0, last;

	while (first < *count && list[first].end < start)
		first++;
	for (last = first; last < *count && list[last].start <= end; last++) {
		start = min(start, list[last].start);
		end = max(end, list[last].end);
	}
	if (first == last && *count == max)
		return false;

	memmove(&list[first + 1], &list[last], (*count - last) * sizeof(*list));
	list[first] = (struct hilps_range){ start, end };
	*count += 1 - (last - first);
	return true;
}

void __init hilps_add_device(phys_addr_t start, u64 size)
{
	if (size && !insert_range(hilps_boot.devices, &hilps_boot.nr_devices, HILPS_MAX_DEVICES,
				  PAGE_ALIGN_DOWN(start), PAGE_ALIGN(start + size)))
		pr_err("more than %d device ranges; %pa cannot be mapped\n",
		       HILPS_MAX_DEVICES, &start);
}

/* As in map_mem(), a page that is only partly mappable is not RAM. */
static void __init add_ram(phys_addr_t start, phys_addr_t end)
{
	start = PAGE_ALIGN(start);
	end = PAGE_ALIGN_DOWN(end);
	if (start < end &&
	    !insert_range(hilps_boot.ram, &hilps_boot.nr_ram, HILPS_MAX_RAM, start, end))
		panic("hilps: RAM is in more than %d pieces", HILPS_MAX_RAM);
}

/* Whether "reg" holds CPU addresses, and not those of an I2C bus or the like. */
static bool __init is_memory_mapped(struct device_node *np)
{
	for (np = np->parent; np && np->parent; np = np->parent)
		if (!of_property_present(np, "ranges"))
			return false;
	return np;
}

/* The windows of other buses are often far larger than their devices. */
static void __init add_node(struct device_node *np)
{
	struct of_range_parser parser;
	struct of_range range;
	struct resource res;

	for (int i = 0; !of_address_to_resource(np, i, &res); i++)
		if (resource_type(&res) == IORESOURCE_MEM)
			hilps_add_device(res.start, resource_size(&res));

	if (IS_ENABLED(CONFIG_PCI) && of_node_is_type(np, "pci") &&
	    !of_range_parser_init(&parser, np))
		for_each_of_range(&parser, &range)
			if (range.cpu_addr != OF_BAD_ADDR)
				hilps_add_device(range.cpu_addr, range.size);
}

void __init hilps_probe_memory_map(void)
{
	struct memblock_region *region;
	struct device_node *np;
	phys_addr_t start, end;
	u64 i;

	for_each_mem_range(i, &start, &end)
		add_ram(start, end);

	for_each_mem_region(region)
		if (memblock_is_nomap(region))
			hilps_add_device(region->base, region->size);
	hilps_add_device(__fdt_pointer, fdt_totalsize(initial_boot_params));

	if (!acpi_disabled)
		pr_notice("ACPI lists its devices too late; name their ranges with hilps.device=\n");
	for_each_of_allnodes(np)
		if (is_memory_mapped(np))
			add_node(np);
}
