// SPDX-License-Identifier: GPL-2.0-only
#include "layout.h"

struct layout layout;

const u64 boot_registers[HILPS_NR_REGS] = {
	[HILPS_REG_SCTLR]	= 0x0200000034f4d91d,
	[HILPS_REG_MAIR]	= 0x000000040044ffff,
	[HILPS_REG_VBAR]	= HILPS_VECTORS(HILPS_VECTORS_PLAIN),
	[HILPS_REG_TCR]		= 0x00000034b5533519,
	[HILPS_REG_TTBR0]	= EMPTY_ROOT,
	[HILPS_REG_TTBR1]	= INNER_START,
};

void layout_init(void)
{
	set_add(&layout.ram, LOW_RAM, LOW_RAM_END - LOW_RAM);
	set_add(&layout.ram, TINY_RAM, TINY_RAM_END - TINY_RAM);
	set_add(&layout.ram, HIGH_RAM, HIGH_RAM_END - HIGH_RAM);

	set_add(&layout.devices, UART, FRAME);
	set_add(&layout.devices, PCI_WINDOW, MB(64));
	set_add(&layout.devices, LOW_RAM_END, KB(64));
	set_add(&layout.devices, HIGH_DEVICE, GB(1));

	set_merge(&layout.mappable, &layout.ram);
	set_merge(&layout.mappable, &layout.devices);
	set_add(&layout.inner, INNER_START, INNER_END - INNER_START);
}
