// SPDX-License-Identifier: GPL-2.0-only
/* Turn the kernel's SMCs and HVCs into calls. */
#include "internal.h"

#include <linux/arm-smccc.h>
#include <linux/export.h>

/* For the Spectre mitigations in assembly. */
u64 hilps_conduit __ro_after_init;

/* CONFIG_HILPS_FIRMWARE_CALLS, as pairs of a first and a last ID. */
static const u32 vendor_calls[][2] __initconst = {
#include "vendor_calls.h"
};

static_assert(ARRAY_SIZE(vendor_calls) <= HILPS_MAX_VENDOR_CALLS,
	      "CONFIG_HILPS_FIRMWARE_CALLS has too many entries");

void __init hilps_probe_firmware(void)
{
	hilps_boot.nr_vendor_calls = ARRAY_SIZE(vendor_calls);
	for (int i = 0; i < hilps_boot.nr_vendor_calls; i++) {
		hilps_boot.vendor_calls[i].start = vendor_calls[i][0];
		hilps_boot.vendor_calls[i].end = vendor_calls[i][1] + 1ULL;
	}

	hilps_drop_sve_hint();
	if (arm_smccc_1_1_get_conduit() == SMCCC_CONDUIT_HVC)
		hilps_conduit = HILPS_CONDUIT_HVC;
}

/*
 * From hilps_smc() and hilps_hvc(), with all of DAIF masked. To its caller, a
 * refused call looks like one that the firmware does not have.
 */
asmlinkage void noinstr hilps_firmware_call(u64 *regs, u64 conduit, unsigned long caller)
{
	u64 *shared;

	if (!hilps_installed())
		return hilps_early_firmware_call(regs, conduit);

	shared = hilps_args() + HILPS_FIRMWARE_ARGS;
	memcpy(shared, regs, HILPS_FIRMWARE_REGS * sizeof(*regs));
	if (hilps_refused(hilps_call_from(caller, HILPS_CALL_FIRMWARE, conduit, 0, 0)))
		regs[0] = SMCCC_RET_NOT_SUPPORTED;
	else
		memcpy(regs, shared, HILPS_FIRMWARE_REGS * sizeof(*regs));
}

/* From calls.S. They are exported here, where CONFIG_MODVERSIONS sees a prototype. */
asmlinkage void hilps_smc(void);
EXPORT_SYMBOL(hilps_smc);
asmlinkage void hilps_hvc(void);
EXPORT_SYMBOL(hilps_hvc);
