// SPDX-License-Identifier: GPL-2.0-only
/*
 * Name the devices that can still reach any frame. A device tree need not say which
 * of its devices are bus masters, so this can only go by the usual signs.
 */
#include "dma.h"

#include <linux/acpi.h>
#include <linux/of_address.h>
#include <linux/seq_buf.h>

#define MAX_KINDS	24

static char text[640] __ro_after_init;

const char *hilps_dma_coverage(void)
{
	return text;
}

/* A disabled one counts too, since the kernel can map its registers all the same. */
static bool __init is_master(struct device_node *np)
{
	static const char *const signs[] __initconst = {
		"dma-coherent", "dma-noncoherent", "#dma-cells", "iommus", "#iommu-cells",
		"memory-region", "msi-parent",
	};
	static const char *const names[] __initconst = {
		"crypto", "display", "ethernet", "gpu", "mmc", "sata", "ufs", "usb", "video-codec",
	};
	static const char *const compatibles[] __initconst = {
		"arm,gic-v3", "arm,gic-v3-its", "arm,smmu-v3-pmcg", "virtio,mmio", NULL,
	};

	if (of_node_is_type(np->parent, "pci"))
		return false;
	/* A bus hands this down, and then its masters show no sign of their own. */
	if (!of_property_present(np, "reg"))
		return of_property_present(np, "dma-coherent");
	for (int i = 0; i < ARRAY_SIZE(signs); i++)
		if (of_property_present(np, signs[i]))
			return true;
	for (int i = 0; i < ARRAY_SIZE(names); i++)
		if (of_node_name_eq(np, names[i]) && of_address_count(np))
			return true;
	return of_node_is_type(np, "pci") || of_device_compatible_match(np, compatibles);
}

static bool __init is_ours(struct device_node *iommu)
{
	bool ours = iommu && hilps_smmu_guard(iommu) >= 0;

	of_node_put(iommu);
	return ours;
}

static bool __init has_only_ours(struct device_node *np)
{
	int count = of_count_phandle_with_args(np, "iommus", "#iommu-cells");

	/* An SMMUv3 takes one cell. */
	for (int i = 0; i < count; i++)
		if (!is_ours(of_parse_phandle(np, "iommus", 2 * i)))
			return false;
	return count > 0;
}

/* Each row of the map names one of ours, and each bus has rows for its two ends. */
static bool __init maps_all_buses(struct device_node *np)
{
	u32 buses[] = { 0, 0xff };

	for (int i = 1; i < of_property_count_u32_elems(np, "iommu-map"); i += 4)
		if (!is_ours(of_parse_phandle(np, "iommu-map", i)))
			return false;

	of_property_read_u32_array(np, "bus-range", buses, ARRAY_SIZE(buses));
	for (u32 end = 2 * buses[0]; end <= 2 * min(buses[1], 0xffU) + 1; end++) {
		struct device_node *iommu = NULL;
		u32 stream;

		of_map_id(np, end / 2 << 8 | (end % 2 ? 0xff : 0), "iommu-map", "iommu-map-mask",
			  &iommu, &stream);
		if (!is_ours(iommu))
			return false;
	}
	return true;
}

/* Of the GIC only the redistributors hold addresses, and of an ITS only the first frame. */
static bool __init is_guarded(struct device_node *np)
{
	bool is_gic = of_device_is_compatible(np, "arm,gic-v3");
	bool is_its = of_device_is_compatible(np, "arm,gic-v3-its");
	u32 last = is_gic ? 1 : of_address_count(np) - 1;
	struct resource res;

	of_property_read_u32(np, "#redistributor-regions", &last);
	for (u32 i = is_gic; i <= last; i++) {
		int guard = of_address_to_resource(np, i, &res) ? -1 : hilps_guard_at(res.start, 1);

		if (guard < 0 || (!is_its && res.end >= hilps_guards[guard].range.end))
			return false;
	}
	return true;
}

static bool __init is_covered(struct device_node *np)
{
	if (of_node_is_type(np, "pci"))
		return of_property_present(np, "iommu-map") && maps_all_buses(np);
	return has_only_ours(np) || (of_address_count(np) && is_guarded(np));
}

static struct kind {
	struct device_node *first;
	unsigned int count;
} kinds[MAX_KINDS] __initdata;

/* Returns false if there is no room for another kind. */
static bool __init count_in(struct device_node *np)
{
	for (struct kind *kind = kinds; kind < kinds + MAX_KINDS; kind++) {
		kind->first = kind->first ?: np;
		if (of_node_name_eq(np, kind->first->name)) {
			kind->count++;
			return true;
		}
	}
	return false;
}

static void __init list_kinds(struct seq_buf *line, bool more)
{
	for (struct kind *kind = kinds; kind < kinds + MAX_KINDS && kind->count; kind++) {
		if (seq_buf_buffer_left(line) < 80) {
			more = true;
			break;
		}
		seq_buf_printf(line, "%s%.48s", kind == kinds ? "not covered for " : ", ",
			       of_node_full_name(kind->first));
		if (kind->count > 1)
			seq_buf_printf(line, " and %u like it", kind->count - 1);
	}
	seq_buf_puts(line, more ? ", and others" : "");
}

void __init hilps_survey_dma(void)
{
	struct device_node *np;
	struct seq_buf line;
	bool more = false;

	seq_buf_init(&line, text, sizeof(text) - 1);
	for_each_of_allnodes(np)
		if (np->parent && is_master(np) && !is_covered(np))
			more |= !count_in(np);

	if (hilps_mode != HILPS_MODE_ENFORCE)
		seq_buf_puts(&line, "not covered, since the mode is not enforce");
	else if (!acpi_disabled)
		seq_buf_puts(&line, "not covered, since there is no device tree");
	else if (kinds->count)
		list_kinds(&line, more);
	else if (!hilps_boot.nr_dma_tables)
		seq_buf_puts(&line, "not covered, since there is no SMMU");
	else
		seq_buf_puts(&line, "covered for each master that the device tree shows");
}
