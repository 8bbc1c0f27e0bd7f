// SPDX-License-Identifier: GPL-2.0-only
/* Boot options. A mistake in one never lowers the protection. */
#include "internal.h"

#include <linux/efi.h>
#include <linux/init.h>
#include <linux/string.h>

#include <asm/mmu_context.h>

enum hilps_mode hilps_mode __ro_after_init;
bool hilps_flush_on_exit __ro_after_init;

static const char *const mode_names[] = {
	[HILPS_MODE_ENFORCE]	= "enforce",
	[HILPS_MODE_AUDIT]	= "audit",
	[HILPS_MODE_OFF]	= "off",
};

static const char *const switch_names[] = { "asid", "tlbi" };

const char *hilps_mode_name(void)
{
	return mode_names[hilps_mode];
}

const char *hilps_switch_name(void)
{
	return switch_names[hilps_flush_on_exit];
}

static int __init parse_mode(char *arg)
{
	int mode = match_string(mode_names, ARRAY_SIZE(mode_names), arg ?: "");

	hilps_mode = HILPS_MODE_ENFORCE;
	if (mode < 0)
		pr_err("hilps=%s is not enforce, audit or off; enforcing\n", arg ?: "");
	else if (IS_ENABLED(CONFIG_HILPS_ENFORCE_ONLY) && mode != HILPS_MODE_ENFORCE)
		pr_err("hilps=%s is ruled out by CONFIG_HILPS_ENFORCE_ONLY; enforcing\n", arg);
	else
		hilps_mode = mode;
	return 0;
}
early_param("hilps", parse_mode);

static int __init parse_switch(char *arg)
{
	int mode = match_string(switch_names, ARRAY_SIZE(switch_names), arg ?: "");

	if (mode < 0)
		pr_err("hilps.switch=%s is not asid or tlbi; using tlbi\n", arg ?: "");
	hilps_flush_on_exit = mode != 0;
	return 0;
}
early_param("hilps.switch", parse_switch);

bool __init hilps_parse_range(const char *option, char *text, u64 *start, u64 *size)
{
	char *end = text;
	bool has_start;

	*size = memparse(end, &end);
	has_start = end[0] == '@' && end[1];
	*start = has_start ? memparse(end + 1, &end) : 0;
	if (has_start && !*end && *size && *start <= PHYS_MASK && *size - 1 <= PHYS_MASK - *start)
		return true;
	pr_err("%s=%s is not SIZE@ADDRESS; ignored\n", option, text);
	return false;
}

static int __init parse_device(char *arg)
{
	u64 start, size;

	if (hilps_parse_range("hilps.device", arg ?: "", &start, &size))
		hilps_add_device(start, size);
	return 0;
}
early_param("hilps.device", parse_device);

/* Before paging_init(): a frame can only lose its alias in a map of pages. */
void __init hilps_setup_early(void)
{
	if (!rodata_enabled || (IS_ENABLED(CONFIG_RODATA_FULL_DEFAULT_ENABLED) && !rodata_full))
		pr_err("rodata=%s is ignored; the inner domain needs rodata=full\n",
		       rodata_enabled ? "on" : "off");
	rodata_enabled = true;
	rodata_full = true;

	if (efi_enabled(EFI_BOOT))
		pr_notice("EFI runtime services stay off; they would run unchecked\n");
}
