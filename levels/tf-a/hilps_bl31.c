// SPDX-License-Identifier: GPL-2.0-only
/* BL31's calls to its inner domain. */
#include <platform_def.h>

#include <arch_helpers.h>
#include <bl31/bl31.h>
#include <common/debug.h>
#include <drivers/console.h>
#include <plat/common/platform.h>

#include <hilps_port.h>

static void set_register(enum hilps_level_reg reg, u64 value)
{
	if (!hilps_try(HILPS_CALL_SET_REGISTER, reg, value))
		panic();
}

/* Most exceptions return to the world that they came from, and need no call. */
void hilps_set_scr(uint64_t value)
{
	if (value != read_scr_el3())
		set_register(HILPS_REG_SCR, value);
}

void hilps_set_mdcr(uint64_t value)
{
	set_register(HILPS_REG_MDCR, value | HILPS_MDCR_EL3_FIXED);
}

void hilps_set_normal_sctlr_el1(uint64_t value)
{
	set_register(HILPS_REG_NORMAL_SCTLR_EL1, value);
}

void hilps_hold(volatile uint64_t *slot)
{
	while (*slot == PLAT_QEMU_HOLD_STATE_WAIT)
		wfe();
	*slot = PLAT_QEMU_HOLD_STATE_WAIT;

	hilps_set_scr(HILPS_SCR_SECURE);
	bl31_warm_entrypoint();
	panic();
}

/* The secure payload has booted, and no other core is up. */
void bl31_plat_runtime_setup(void)
{
	hilps_finish_boot();
	console_switch_state(CONSOLE_FLAG_RUNTIME);
}
