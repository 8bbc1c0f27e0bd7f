// SPDX-License-Identifier: GPL-2.0-only
/*
 * Load the inner domain, build its address space, and move the kernel onto the
 * private root. This runs once, on one CPU, while the kernel is still trusted.
 */
#include "internal.h"

#include <linux/memblock.h>
#include <linux/set_memory.h>
#include <linux/sizes.h>

#include <asm/arch_timer.h>
#include <asm/mmu_context.h>
#include <asm/sections.h>

/* With 64 KiB granules, a wrong TCR would take this much for the root. */
#define ROOT_BLOCK_SIZE	SZ_64K

static_assert(MT_NORMAL == 0);
static_assert(-PAGE_OFFSET >> HILPS_SLOT_SHIFT <= HILPS_KERNEL_SLOTS);

#define PROT_BASE	(PTE_AF | PTE_UXN | PTE_ATTRINDX(MT_NORMAL))
#define PROT_TEXT	(PROT_BASE | PTE_SHARED | PTE_NG | PTE_RDONLY)
#define PROT_RODATA	(PROT_TEXT | PTE_PXN)
#define PROT_DATA	(PROT_RODATA & ~PTE_RDONLY)
#define PROT_IO		((PROT_DATA & ~PTE_ATTRINDX_MASK) | PTE_ATTRINDX(MT_DEVICE_nGnRE))
/* Not shareable, since TCR.DS would take those bits for part of the address. */
#define PROT_GATE	(PROT_BASE | PTE_RDONLY)

bool __hilps_installed __ro_after_init;

struct resource hilps_inner_resource = {
	.name	= "Hilps inner domain",
	.flags	= IORESOURCE_MEM,
};

static u64 *arg_pages __ro_after_init;
static phys_addr_t next_free __initdata;

noinstr u64 *hilps_args_of(unsigned int cpu)
{
	return arg_pages + cpu * (PAGE_SIZE / sizeof(u64));
}

noinstr u64 *hilps_args(void)
{
	return hilps_args_of(raw_smp_processor_id());
}
EXPORT_SYMBOL_GPL(hilps_args);

/* Take zeroed pages of inner memory. The records are at its end. */
static phys_addr_t __init take(size_t size)
{
	phys_addr_t pa = next_free;

	next_free += size;
	if (next_free > hilps_boot.records)
		panic("hilps: the inner domain has outgrown its memory");
	return pa;
}

/* The entry for an address in a level-0 table, at a given TCR.TxSZ. */
static u64 *__init root_slot(phys_addr_t root, unsigned int txsz, u64 va)
{
	return (u64 *)__va(root) + ((va & GENMASK_ULL(63 - txsz, 0)) >> HILPS_SLOT_SHIFT);
}

static u64 *__init outer_slot(u64 va)
{
	return root_slot(hilps_boot.root, HILPS_OUTER_T1SZ, va);
}

/* Map a range with the largest leaves that fit. */
static void __init map(phys_addr_t root, unsigned int txsz, u64 va, phys_addr_t pa, u64 size,
		       u64 prot)
{
	while (size) {
		u64 *entry = root_slot(root, txsz, va), step = BIT_ULL(HILPS_SLOT_SHIFT);

		do {
			if (!*entry)
				*entry = take(PAGE_SIZE) | PMD_TYPE_TABLE;
			step /= PTRS_PER_PTE;
			entry = (u64 *)__va(*entry & PTE_ADDR_LOW) + va / step % PTRS_PER_PTE;
		} while (step > size || (va | pa) % step);

		*entry = pa | prot | (step == PAGE_SIZE ? PTE_TYPE_PAGE : PMD_TYPE_SECT);
		va += step;
		pa += step;
		size -= step;
	}
}

static void __init map_inner(u64 va, phys_addr_t pa, u64 size, u64 prot)
{
	map(hilps_boot.root, HILPS_INNER_T1SZ, va, pa, size, prot);
}

static void __init map_identity(phys_addr_t pa, u64 prot)
{
	map(hilps_boot.idmap_root, 64 - 48, pa, pa, PAGE_SIZE, prot);
}

static void __init map_blob(const struct hilps_header *header, phys_addr_t blob)
{
	struct hilps_boot *boot = &hilps_boot;

	map_inner(HILPS_INNER_BASE, blob, header->text_end, PROT_TEXT);
	map_inner(HILPS_INNER_BASE + header->text_end, blob + header->text_end,
		  header->rodata_end - header->text_end, PROT_RODATA);
	map_inner(HILPS_INNER_BASE + header->rodata_end, blob + header->rodata_end,
		  header->end - header->rodata_end, PROT_DATA);

	boot->gate.start = blob + header->gate;
	boot->gate.end = boot->gate.start + HILPS_GATE_SIZE;
	map_inner(HILPS_GATE, boot->gate.start, HILPS_GATE_SIZE, PROT_GATE);
	*outer_slot(HILPS_GATE) = *root_slot(boot->root, HILPS_INNER_T1SZ, HILPS_GATE);

	boot->idmap_root = take(PAGE_SIZE);
	map_identity(blob, PROT_TEXT);
	map_identity(blob + header->boot, PROT_RODATA);
}

static void __init map_machine(void)
{
	struct hilps_boot *boot = &hilps_boot;
	phys_addr_t console = hilps_probe_console(&boot->console_width);

	boot->window_offset = HILPS_WINDOW - ALIGN_DOWN(boot->ram[0].start, SZ_1G);
	for (struct hilps_range *r = boot->ram; r < boot->ram + boot->nr_ram; r++)
		map_inner(r->start + boot->window_offset, r->start, r->end - r->start, PROT_DATA);

	for (int cpu = 0; cpu < boot->nr_cpus; cpu++)
		map_inner(HILPS_CPU_AREA(cpu), take(HILPS_CPU_SIZE), HILPS_CPU_SIZE, PROT_DATA);

	if (console) {
		map_inner(HILPS_CONSOLE_PAGE, console & PAGE_MASK, PAGE_SIZE, PROT_IO);
		boot->console = HILPS_CONSOLE_PAGE + offset_in_page(console);
	}
}

/* The service has said where in @memory each part of it lies. */
static void __init map_guards(phys_addr_t memory)
{
	struct hilps_boot *boot = &hilps_boot;

	boot->dma_records += memory;
	for (int i = 0; i < boot->nr_guards; i++) {
		struct hilps_guard *guard = &boot->guards[i];

		guard->memory += memory;
		guard->registers = HILPS_GUARD_AREA(i) + guard->range.start % SZ_2M;
		map_inner(guard->registers, guard->range.start,
			  guard->range.end - guard->range.start, PROT_IO);
	}
}

/* For the fixed mappings, the ragged ends of each bank and guard, and each slot of the window. */
static size_t __init max_tables(const struct hilps_boot *boot)
{
	u64 span = boot->ram[boot->nr_ram - 1].end - boot->ram[0].start;

	return 21 + 4 * boot->nr_ram + 3 * boot->nr_guards + (span >> HILPS_SLOT_SHIFT);
}

static void __init reserve_memory(const struct hilps_header *header, size_t services)
{
	struct hilps_boot *boot = &hilps_boot;
	size_t fixed = ROOT_BLOCK_SIZE + header->end + PAGE_SIZE + services +
		       boot->nr_cpus * HILPS_CPU_SIZE + max_tables(boot) * PAGE_SIZE;
	size_t size = fixed;
	void *memory;

	for (int i = 0; i < boot->nr_ram; i++)
		size += hilps_records_size(&boot->ram[i]);
	size = PAGE_ALIGN(size);

	/* kmemleak must not go looking in it. */
	memory = memblock_alloc_try_nid(size, ROOT_BLOCK_SIZE, 0, MEMBLOCK_ALLOC_NOLEAKTRACE,
					NUMA_NO_NODE);
	arg_pages = memblock_alloc(boot->nr_cpus * PAGE_SIZE, PAGE_SIZE);
	if (!memory || !arg_pages)
		panic("hilps: no room for %zu KiB of inner memory", size / SZ_1K);

	next_free = __pa(memory);
	boot->inner = (struct hilps_range){ next_free, next_free + size };
	boot->records = next_free + fixed;
	boot->arg_pages = __pa(arg_pages);
}

static void __init describe_kernel(void)
{
	struct hilps_boot *boot = &hilps_boot;

	boot->mode = hilps_mode;
	boot->counter_hz = arch_timer_get_cntfrq() ?: NSEC_PER_SEC;
	boot->flush_on_exit = hilps_flush_on_exit;
	boot->tcr = hilps_boot_tcr();
	boot->mair = read_sysreg(mair_el1);
	boot->sctlr = read_sysreg(sctlr_el1);
	boot->linear_offset = (u64)__va(boot->root) - boot->root;
	boot->image_offset = kimage_voffset;
	boot->text_start = __pa_symbol(_stext);
	boot->rodata.start = __pa_symbol(__start_rodata);
	boot->rodata.end = __pa_symbol(__init_begin);
	boot->user_root_role = HILPS_ROLE_USER_ROOT;
}

/* The wide view leaves the kernel out: the inner domain has no use for it. */
static void __init map_kernel(pgd_t *pgd)
{
	for (u64 va = PAGE_OFFSET; va; va += BIT_ULL(HILPS_SLOT_SHIFT)) {
		u64 desc = HILPS_ROOT_LEVEL ? __pa(pgd) | PUD_TYPE_TABLE :
					      pgd_val(*pgd_offset_pgd(pgd, va));

		if (desc && HILPS_KERNEL_SLOT(va) == HILPS_FORBIDDEN_SLOT)
			panic("hilps: the kernel has mappings at %#llx, which must stay empty", va);
		hilps_boot.kernel_roots[HILPS_KERNEL_SLOT(va)] = desc & PTE_ADDR_LOW;
		*outer_slot(va) = desc;
	}
}

/* Cores start with their caches off, and a wrong TCR can bypass them too. */
static void __init enter(const struct hilps_header *header, phys_addr_t blob, pgd_t *pgd)
{
	struct hilps_boot *boot = &hilps_boot;
	unsigned long flags;

	memcpy(__va(blob), hilps_blob, hilps_blob_end - hilps_blob);
	memcpy(__va(blob + header->boot), boot, sizeof(*boot));
	dcache_clean_inval_poc((unsigned long)__va(boot->inner.start),
			       (unsigned long)__va(boot->records));
	icache_inval_all_pou();

	flags = local_daif_save();
	cpu_install_ttbr0(boot->idmap_root, TCR_T0SZ(48));
	hilps_enter_blob(blob + header->boot_entry);
	init_mm.pgd = pgd;
	__hilps_installed = true;
	hilps_route_stores();
	local_daif_restore(flags);
}

static void __init hide(const struct hilps_range *inner)
{
	if (set_memory_valid((unsigned long)__va(inner->start),
			     PHYS_PFN(inner->end - inner->start), false))
		panic("hilps: cannot unmap the inner domain");

	hilps_inner_resource.start = inner->start;
	hilps_inner_resource.end = inner->end - 1;
	insert_resource(&iomem_resource, &hilps_inner_resource);
}

/* T1SZ sets the size of a PAC, so this must come before any is in use. */
void __init hilps_install(void)
{
	const struct hilps_header *header = (const void *)hilps_blob + HILPS_HEADER;
	phys_addr_t blob, el2_page;
	size_t rings, dma;
	pgd_t *pgd;

	hilps_probe_memory_map();
	hilps_probe_cpus();
	hilps_probe_firmware();
	rings = IS_ENABLED(CONFIG_HILPS_WATCH) ? hilps_describe_watch() : 0;
	dma = hilps_describe_dma();
	reserve_memory(header, rings + dma);

	hilps_boot.root = take(ROOT_BLOCK_SIZE);
	map_guards(take(dma));
	hilps_boot.empty_root = take(PAGE_SIZE);
	blob = take(header->end);
	el2_page = take(PAGE_SIZE);
	hilps_boot.rings = take(rings);
	hilps_load_el2_page(el2_page, blob + header->cpu_entry);

	map_blob(header, blob);
	map_machine();
	describe_kernel();
	pgd = hilps_copy_image_tables();
	map_kernel(pgd);
	enter(header, blob, pgd);
	hilps_seal_hyp_stub(el2_page);
	hide(&hilps_boot.inner);
}
