// SPDX-License-Identifier: GPL-2.0-only
#include "layout.h"
#include "smccc.h"

/* Bit 30 only gives the width, and firmware need not decode bits 23:16. */
static u32 canonical(u32 id)
{
	return (id | 1U << 30) & 0xff00ffff;
}

int smccc_entry_register(u32 id)
{
	switch (canonical(id)) {
	case CPU_SUSPEND:
	case CPU_ON:
	case SDEI_REGISTER:
		return 2;
	case PSCI_64 + 0x0c:	/* CPU_DEFAULT_SUSPEND */
	case SYSTEM_SUSPEND:
	case PSCI_64 + 0x26:	/* SDEI_EVENT_COMPLETE_AND_RESUME */
		return 1;
	default:
		return 0;
	}
}

bool smccc_enters_kernel(const u64 *regs)
{
	u32 id = regs[0];
	u64 address = regs[smccc_entry_register(id)];

	if (id == CPU_SUSPEND || id == SYSTEM_SUSPEND)
		return !address || address == KERNEL_RESUME;
	return id == CPU_ON && address == KERNEL_START;
}

bool smccc_is_plain(u32 id)
{
	switch (id) {
	case 0x80000000 ... 0x80000002:
	case 0x80008000:
	case WORKAROUND_2:
	case WORKAROUND_3:
	case PSCI_32 + 0x00:
	case PSCI_32 + 0x02:
	case PSCI_64 + 0x04:
	case PSCI_32 + 0x06:
	case PSCI_64 + 0x07:
	case PSCI_32 + 0x08 ... PSCI_32 + 0x0a:
	case PSCI_32 + 0x0f:
	case PSCI_64 + 0x12:
	case 0x84000050 ... 0x84000051:
	case 0xc4000053:
	case 0x86000000 ... 0x86000001:
	case 0x8600ff01:
	case VENDOR_CALLS ... VENDOR_CALLS_END - 1:
		return true;
	default:
		return id >= CARELESS_CALLS && id < CARELESS_CALLS_END &&
		       canonical(id) - PSCI_64 >= 0x40;
	}
}
