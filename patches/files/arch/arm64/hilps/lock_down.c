// SPDX-License-Identifier: GPL-2.0-only
/* The two moments in boot at which the inner domain tightens its rules. */
#include "internal.h"

#include <linux/cpu.h>
#include <linux/sizes.h>
#include <linux/stop_machine.h>

#include <asm/cacheflush.h>
#include <asm/daifflags.h>
#include <asm/debug-monitors.h>
#include <asm/sections.h>
#include <asm/spectre.h>
#include <asm/tlbflush.h>

struct lock_down {
	atomic64_t features;	/* the TCR bits that all cores can take */
	atomic_t waiting;
	bool done;
	bool refused;
};

/*
 * The outer TCR changes under the other cores' feet. They must take no
 * exception from then until a trip through the gate has given them the new one.
 */
static int __init lock_down_cpu(void *arg)
{
	unsigned long flags = local_daif_save();
	struct lock_down *state = arg;

	atomic64_and(hilps_local_tcr_features(), &state->features);

	if (atomic_dec_and_test(&state->waiting)) {
		u64 tcr = read_sysreg(tcr_el1) | atomic64_read(&state->features);

		state->refused = hilps_refused(hilps_call_from(_THIS_IP_, HILPS_CALL_LOCK_DOWN, tcr,
							       get_spectre_bhb_loop_value(), 0));
		/* Pairs with the wait below. */
		smp_store_release(&state->done, true);
	} else {
		smp_cond_load_acquire(&state->done, VAL);
		isb();
		hilps_call(HILPS_CALL_NULL, 0, 0, 0);
	}

	/* A TLB may cache the bits that have changed. */
	local_flush_tlb_all();
	local_daif_restore(flags);
	return 0;
}

static int check_late_cpu(unsigned int cpu)
{
	u64 missing = read_sysreg(tcr_el1) & (TCR_HA | TCR_HD) & ~hilps_local_tcr_features();

	if (!missing)
		return 0;
	pr_err("CPU%u stays offline: it lacks the shared TCR bits %#llx\n", cpu, missing);
	return -EOPNOTSUPP;
}

static void __init wipe(char *start, char *end)
{
	if (hilps_fill_text(start, AARCH64_BREAK_FAULT, end - start))
		panic("hilps: cannot erase the boot code");
	flush_icache_range((unsigned long)start, (unsigned long)end);
}

/* Features are final, text is patched, and there is no user process yet. */
void __init hilps_lock_down(void)
{
	struct lock_down state = {
		.features = ATOMIC64_INIT(-1),
		.waiting = ATOMIC_INIT(num_online_cpus()),
	};

	/*
	 * These share their leaves with other text, so they cannot just lose the
	 * right to execute. The second range has the spent alternatives too.
	 */
	wipe(__hyp_idmap_text_start, __hyp_text_end);
	wipe(__boot_text_start, __inittext_end);

	stop_machine(lock_down_cpu, &state, cpu_online_mask);
	if (state.refused)
		panic("hilps: cannot lock down; see the refusal above");

	if (cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "arm64/hilps:online",
				      check_late_cpu, NULL) < 0)
		panic("hilps: cannot watch for late CPUs");

	hilps_survey_dma();
	pr_notice("%s, mode %s, switch %s, %llu KiB of inner memory; DMA is %s\n",
		  hilps_mode == HILPS_MODE_OFF ? "NOT protecting" : "on",
		  hilps_mode_name(), hilps_switch_name(),
		  resource_size(&hilps_inner_resource) / SZ_1K, hilps_dma_coverage());
}

/* From mark_rodata_ro(). */
void hilps_seal(void)
{
	if (hilps_refused(hilps_call(HILPS_CALL_SEAL, 0, 0, 0)) && hilps_mode == HILPS_MODE_ENFORCE)
		panic("hilps: cannot seal read-only data; see the refusal above");
}
