// SPDX-License-Identifier: GPL-2.0-only
/* Choose the registers that the inner domain guards: the GIC's, the SMMUs', and those named. */
#include "dma.h"

#include <linux/io.h>
#include <linux/of_address.h>
#include <linux/sizes.h>

#include <asm/cpufeature.h>

#define NAME(id, name)	#name,

#define SMMU_IDR0_NEEDED	(BIT(1) | BIT(3) | BIT(4))	/* stage 1, 64-bit, coherent */
#define SMMU_IDR0_BIG_ENDIAN	GENMASK(22, 21)
#define SMMU_IDR0_ALWAYS_STALLS	BIT(25)
#define SMMU_IDR1_PRESET	GENMASK(30, 28)
#define SMMU_IDR5_4K		BIT(4)

struct hilps_guard hilps_guards[HILPS_MAX_IO_GUARDS] __ro_after_init;
static int nr_guards __ro_after_init;

int hilps_guard_at(phys_addr_t pa, u64 size)
{
	for (int i = 0; i < nr_guards; i++)
		if (pa < hilps_guards[i].range.end && pa + size > hilps_guards[i].range.start)
			return i;
	return -1;
}

int hilps_smmu_guard(struct device_node *np)
{
	struct resource res;
	int guard = of_address_to_resource(np, 0, &res) ? -1 : hilps_guard_at(res.start, 1);

	return guard >= 0 && hilps_guards[guard].checker == HILPS_CHECKER_SMMU ? guard : -1;
}

static void __init add_guard(u64 start, u64 size, enum hilps_checker checker, u64 stride)
{
	struct hilps_range range = { PAGE_ALIGN_DOWN(start), PAGE_ALIGN(start + size) };
	const char *fault = NULL;

	if (nr_guards == HILPS_MAX_IO_GUARDS)
		fault = "there are too many guards";
	else if (size > HILPS_MAX_GUARD_SIZE)
		fault = "it is too large";
	else if (hilps_guard_at(range.start, range.end - range.start) >= 0)
		fault = "it shares a page with another guard";

	if (fault) {
		pr_err("cannot guard %#llx@%#llx: %s\n", size, start, fault);
		return;
	}
	hilps_guards[nr_guards++] = (struct hilps_guard){ range, checker, stride };
	hilps_add_device(start, size);
}

/* hilps.guard=SIZE@ADDRESS[,CHECKER]. A wrong checker leaves the registers read-only. */
static int __init parse_guard(char *arg)
{
	static const char *const names[] __initconst = { HILPS_CHECKERS(NAME) };
	char *name = arg ?: "", *range = strsep(&name, ",");
	int checker = name ? match_string(names, ARRAY_SIZE(names), name) : HILPS_CHECKER_NONE;
	u64 start, size;

	if (!hilps_parse_range("hilps.guard", range, &start, &size))
		return 0;
	if (checker < HILPS_CHECKER_NONE) {
		pr_err("hilps.guard: there is no checker '%s'; no write will pass\n", name);
		checker = HILPS_CHECKER_NONE;
	}
	add_guard(start, size, checker, 0);
	return 0;
}
early_param("hilps.guard", parse_guard);

/* One that is disabled may have no power, so it is never touched. */
static void __init guard_node(struct device_node *np, int index, enum hilps_checker checker,
			      u64 max_size, u64 stride)
{
	struct resource res;

	if (!of_address_to_resource(np, index, &res))
		add_guard(res.start, min(resource_size(&res), max_size),
			  of_device_is_available(np) ? checker : HILPS_CHECKER_NONE, stride);
}

static void __init guard_gic(struct device_node *np)
{
	u32 regions = 1;
	u64 stride = 0;

	of_property_read_u32(np, "#redistributor-regions", &regions);
	of_property_read_u64(np, "redistributor-stride", &stride);
	for (u32 i = 1; i <= regions; i++)
		guard_node(np, i, HILPS_CHECKER_GICR, U64_MAX, stride);
}

/* What the inner domain's driver needs. Returns what is missing. */
static const char *__init smmu_lacks(struct device_node *np, const struct resource *res)
{
	void __iomem *base = early_ioremap(res->start, PAGE_SIZE);
	u32 idr0 = readl(base), idr1 = readl(base + 0x4), idr5 = readl(base + 0x14);
	u64 ram_end = hilps_boot.ram[hilps_boot.nr_ram - 1].end;

	early_iounmap(base, PAGE_SIZE);
	if ((idr0 & SMMU_IDR0_NEEDED) != SMMU_IDR0_NEEDED || !of_dma_is_coherent(np) ||
	    (idr0 & SMMU_IDR0_BIG_ENDIAN) == SMMU_IDR0_BIG_ENDIAN || !(idr5 & SMMU_IDR5_4K))
		return "coherent, little-endian stage 1 with 4 KiB pages";
	if (ram_end > BIT_ULL(id_aa64mmfr0_parange_to_phys_shift(idr5 & 7)))
		return "the address bits for all of RAM";
	if ((idr0 & SMMU_IDR0_ALWAYS_STALLS) || (idr1 & SMMU_IDR1_PRESET) ||
	    resource_size(res) < SZ_128K || (idr1 >> 21 & 0x1f) < 6 || (idr1 >> 16 & 0x1f) < 5)
		return "the usual queues and faults";
	return NULL;
}

static void __init guard_smmu(struct device_node *np)
{
	struct resource res;
	const char *lack;

	if (!of_device_is_available(np) || of_address_to_resource(np, 0, &res))
		return;
	/* The kernel could switch it off from there, and it may have no power yet. */
	if (of_property_present(np, "power-domains") || of_property_present(np, "resets"))
		lack = "power and reset of its own";
	else
		lack = smmu_lacks(np, &res);
	if (lack)
		pr_err("%pOF stays with Linux: it lacks %s\n", np, lack);
	else
		add_guard(res.start, resource_size(&res), HILPS_CHECKER_SMMU, 0);
}

static size_t __init guard_memory(const struct hilps_guard *guard)
{
	if (guard->checker == HILPS_CHECKER_GICR || guard->checker == HILPS_CHECKER_NONE)
		return 0;
	return HILPS_GUARD_MEMORY + (guard->checker == HILPS_CHECKER_ITS ? HILPS_ITT_ARENA : 0);
}

/* Returns the inner memory that it needs. The addresses in that are offsets, for now. */
size_t __init hilps_describe_dma(void)
{
	struct hilps_boot *boot = &hilps_boot;
	struct device_node *np;
	u64 frames = 0;
	size_t size = 0;

	for_each_compatible_node(np, NULL, "arm,gic-v3")
		guard_gic(np);
	/* Devices write to its second frame, to make an interrupt. */
	for_each_compatible_node(np, NULL, "arm,gic-v3-its")
		guard_node(np, 0, HILPS_CHECKER_ITS, SZ_64K, 0);
	for_each_compatible_node(np, NULL, "arm,smmu-v3")
		if (IS_ENABLED(CONFIG_HILPS_SMMU))
			guard_smmu(np);

	for (int i = 0; i < boot->nr_ram; i++)
		frames += PHYS_PFN(boot->ram[i].end - boot->ram[i].start);
	for (int i = 0; i < nr_guards; i++) {
		boot->guards[boot->nr_guards] = hilps_guards[i];
		boot->guards[boot->nr_guards++].memory = size;
		size += guard_memory(&hilps_guards[i]);
		/* Enough to map all of RAM twice, and for many small domains. */
		if (hilps_guards[i].checker == HILPS_CHECKER_SMMU)
			boot->nr_dma_tables = min_t(u64, frames / 256 + 4096, U16_MAX);
	}
	boot->dma_records = size;
	if (boot->nr_dma_tables)
		size += hilps_dma_records_size(boot->nr_dma_tables, frames);
	return PAGE_ALIGN(size);
}
