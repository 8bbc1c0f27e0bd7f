// SPDX-License-Identifier: GPL-2.0-only
/* The loader's part: the inner memory in which entries wait for the log. */
#include "watch.h"

#include <linux/log2.h>
#include <linux/mm.h>

#define MIN_SLOTS	16
#define MAX_SLOTS	65536

static unsigned int slots __initdata = 1024;

static int __init parse_log(char *arg)
{
	unsigned int value;

	if (kstrtouint(arg ?: "", 0, &value) || value < MIN_SLOTS || value > MAX_SLOTS)
		pr_err("hilps.log=%s is not a number from %d to %d; ignored\n", arg ?: "",
		       MIN_SLOTS, MAX_SLOTS);
	else
		slots = roundup_pow_of_two(value);
	return 0;
}
early_param("hilps.log", parse_log);

size_t __init hilps_describe_watch(void)
{
	hilps_boot.ring_slots = slots;
	hilps_boot.filter = __pa_symbol(&hilps_filter);
	/* If the firmware has left it unset, the log shows ticks. */
	return PAGE_ALIGN(hilps_rings_size(hilps_boot.nr_cpus, slots));
}
