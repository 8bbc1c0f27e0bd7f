// SPDX-License-Identifier: GPL-2.0-only
/* Put BL31 or the TSP under its inner domain, where it would have turned its MMU on. */
#include <platform_def.h>

#include <arch_helpers.h>
#include <bl31/bl31.h>
#include <common/bl_common.h>
#include <common/debug.h>
#include <lib/mmio.h>
#include <lib/xlat_tables/xlat_tables_v2.h>

#include <hilps_port.h>

/*
 * Neither image may map the other's memory or the mailbox: each would be a way
 * to run code at EL3 with the MMU off.
 */
#if HILPS_EL == 3
#define enable_mmu_direct	enable_mmu_direct_el3
#define read_own_sctlr		read_sctlr_el3
#define IMAGE_BASE		BL31_BASE
#define INNER_BASE		(SEC_SRAM_BASE + 0x10000)
_Static_assert(INNER_BASE + HILPS_INNER_SIZE <= BL2_BASE, "BL2's parameters would be lost");
#else
#define enable_mmu_direct	enable_mmu_direct_el1
#define read_own_sctlr		read_sctlr_el1
#define IMAGE_BASE		BL32_BASE
#define INNER_BASE		(BL32_LIMIT - HILPS_INNER_SIZE)
#endif

extern u64 mmu_cfg_params[MMU_CFG_PARAM_MAX];

static const struct hilps_range devices[] = {
	{ DEVICE0_BASE, DEVICE1_BASE + DEVICE1_SIZE },
	{ SHARED_RAM_BASE, SHARED_RAM_BASE + SHARED_RAM_SIZE },
	{ NS_DRAM0_BASE, NS_DRAM0_BASE + NS_DRAM0_SIZE },
};

static u64 args[PLATFORM_CORE_COUNT][HILPS_PAGE_WORDS] __aligned(HILPS_PAGE);

/* The boot core comes here with its tables made. The others' MMUs are on before they come. */
void enable_mmu_direct(unsigned int flags)
{
	u64 mpidrs[PLATFORM_CORE_COUNT], entry;
	struct hilps_port port = {
		.inner = { INNER_BASE, INNER_BASE + HILPS_INNER_SIZE },
		.ram = { IMAGE_BASE, round_up(BL_END, HILPS_PAGE) },
		.text_start = BL_CODE_BASE,
		.rodata = { BL_RO_DATA_BASE, BL_RO_DATA_END },
		.devices = devices,
		.nr_devices = ARRAY_SIZE(devices),
		.root = (u64 *)(mmu_cfg_params[MMU_CFG_TTBR0] & ~TTBR_CNP_BIT),
		.nr_root_entries = PLAT_VIRT_ADDR_SPACE_SIZE >> L1_XLAT_ADDRESS_SHIFT,
		.mair = mmu_cfg_params[MMU_CFG_MAIR],
		.mpidrs = mpidrs,
		.nr_cpus = PLATFORM_CORE_COUNT,
		.args = args,
		.console = PLAT_QEMU_BOOT_UART_BASE,
#if HILPS_EL == 3
		.cpu_start = bl31_warm_entrypoint,
#endif
	};

	if (read_own_sctlr() & SCTLR_M_BIT)
		return;

	for (u64 i = 0; i < PLATFORM_CORE_COUNT; i++)
		mpidrs[i] = i / PLATFORM_MAX_CPUS_PER_CLUSTER << MPIDR_AFF1_SHIFT |
			    i % PLATFORM_MAX_CPUS_PER_CLUSTER;
	entry = hilps_load(&port);
	if (!entry)
		panic();
	if (HILPS_EL == 3)
		mmio_write_64(PLAT_QEMU_TRUSTED_MAILBOX_BASE, entry);
	hilps_enable();
}

void hilps_finish_boot(void)
{
	if (!hilps_lock_down())
		panic();
}
