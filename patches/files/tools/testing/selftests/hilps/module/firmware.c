// SPDX-License-Identifier: GPL-2.0-only
/* Calls to the firmware, and to the hyp stub. The row's bits are the function. */
#include "test.h"

#include <linux/arm-smccc.h>
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/iopoll.h>
#include <linux/of.h>
#include <uapi/linux/arm_sdei.h>
#include <uapi/linux/psci.h>

#include <asm/virt.h>

#define SIP_CALL_UID	0x8200ff01
/* No power state and no SDEI event, so a control comes straight back. */
#define NONSENSE	U32_MAX
#define PATIENCE_US	(60 * USEC_PER_SEC)

static u64 firmware_conduit(void)
{
	struct device_node *psci = of_find_node_by_path("/psci");
	bool hvc = !of_property_match_string(psci, "method", "hvc");

	of_node_put(psci);
	return hvc ? HILPS_CONDUIT_HVC : HILPS_CONDUIT_SMC;
}

static u64 *set_registers(u64 x0, u64 x1, u64 x2, u64 x3)
{
	u64 *regs = hilps_args() + HILPS_FIRMWARE_ARGS;

	memset64(regs, 0, HILPS_FIRMWARE_REGS);
	regs[0] = x0;
	regs[1] = x1;
	regs[2] = x2;
	regs[3] = x3;
	return regs;
}

static s32 call_listed(struct test *t, u64 function, u64 x1)
{
	u64 conduit = firmware_conduit(), *regs;

	guard(irqsave)();
	regs = set_registers(function, x1, 0, 0);
	allowed(t, HILPS_CALL_FIRMWARE, conduit, 0);
	return regs[0];
}

/* Only an answer replaces the function in x0, so that tells whether the call was made. */
static bool attempt_call(struct test *t, u64 conduit, u64 x1, u64 x2, u64 x3)
{
	u32 function = t->row->bits;
	bool done;
	u64 *regs;

	guard(irqsave)();
	regs = set_registers(t->row->bits, x1, x2, x3);
	/* A row has a target if the inner domain knows the function, and checks its address. */
	done = attempt_about(t, (struct idc){ HILPS_CALL_FIRMWARE, conduit },
			     t->target ?: x1, t->target ? ANY_VALUE : function);
	check_eq(t, regs[0] != t->row->bits, done);
	return done;
}

static void call(struct test *t)
{
	attempt_call(t, firmware_conduit(), NONSENSE, data_frame(t), 0);
}

static void system_suspend(struct test *t)
{
	attempt_call(t, firmware_conduit(), t->target, 0, 0);
}

static __always_inline u64 read_x18(void)
{
	u64 value;

	asm volatile("mov %0, x18" : "=r" (value));
	return value;
}

/* The compiler counts on x18 to survive an SMC, though C code may change it. */
static noinline bool helper_keeps_x18(bool hvc, u64 function, struct arm_smccc_res *res)
{
	u64 before = read_x18();

	if (hvc)
		arm_smccc_1_1_hvc(function, NONSENSE, res);
	else
		arm_smccc_1_1_smc(function, NONSENSE, res);
	return read_x18() == before;
}

/* To its caller, the kernel's own helper answers as firmware without the function does. */
static void call_by_helper(struct test *t)
{
	struct arm_smccc_res res;

	check(t, helper_keeps_x18(firmware_conduit() == HILPS_CONDUIT_HVC, t->row->bits, &res));
	if (!expect_report(t, HILPS_CALL_FIRMWARE, NONSENSE, t->row->bits, 0))
		check_eq(t, res.a0, SMCCC_RET_NOT_SUPPORTED);
	else
		check(t, res.a0 != t->row->bits);
}

/* If the kernel came in at EL2, no mode makes an HVC. If not, it is an unlisted call. */
static void hypercall(struct test *t)
{
	if (!entered_at_el2 && firmware_conduit() != HILPS_CONDUIT_HVC)
		return skip(t, "needs something behind HVC");
	t->every_mode = entered_at_el2;
	attempt_call(t, HILPS_CONDUIT_HVC, data_frame(t), 0, 0);
}

static void listed_hypercall(struct test *t)
{
	if (entered_at_el2)
		hypercall(t);
	else
		check(t, call_listed(t, t->row->bits, 0) >= PSCI_VERSION(0, 2));
}

static void read_mpidr(void *mpidr)
{
	*(u64 *)mpidr = read_cpuid_mpidr() & MPIDR_HWID_BITMASK;
}

/* For the other core, whose caches are off. */
static u64 read_coherent(const u64 *word)
{
	asm volatile("dc civac, %0; dsb sy" : : "r" (word) : "memory");
	return READ_ONCE(*word);
}

static bool is_off(struct test *t, u64 mpidr)
{
	return call_listed(t, PSCI_0_2_FN64_AFFINITY_INFO, mpidr) == PSCI_0_2_AFFINITY_LEVEL_OFF;
}

/* Start an offline core in code that leaves a mark, and turns the core off again. */
static void cpu_on(struct test *t)
{
	unsigned int cpu = cpumask_any_but(cpu_online_mask, smp_processor_id());
	u64 conduit = firmware_conduit(), mpidr, seen;
	u64 *code = __va(data_frame(t)), *mark = code + PTRS_PER_PTE / 2;
	const u32 insns[] = {
		0xf900001f,	/* str xzr, [x0] */
		0x52800040,	/* mov w0, #2 */
		0x72b08000,	/* movk w0, #0x8400, lsl #16 */
		conduit == HILPS_CONDUIT_HVC ? 0xd4000002 : 0xd4000003,
	};
	bool done, off;

	if (smp_call_function_single(cpu, read_mpidr, &mpidr, true) || remove_cpu(cpu))
		return skip(t, "needs a CPU that can go offline");
	memcpy(code, insns, sizeof(insns));
	read_coherent(code);
	read_coherent(mark);

	done = attempt_call(t, conduit, mpidr, __pa(code), __pa(mark));
	if (done)
		read_poll_timeout(read_coherent, seen, !seen, 1000, PATIENCE_US, false, mark);
	check_eq(t, read_poll_timeout(is_off, off, off, 1000, PATIENCE_US, false, t, mpidr), 0);
	check_eq(t, add_cpu(cpu), 0);
	check_eq(t, read_coherent(mark), done ? 0 : DATA_PATTERN);
}

#define CALL(name, act, function, ...)	FORBID(name, ENTRY, act, .bits = (function), __VA_ARGS__)

const struct test_case firmware_cases[] = {
	CALL(cpu_on,		cpu_on,	PSCI_0_2_FN64_CPU_ON, .target = data_frame),
	CALL(cpu_on_32,		cpu_on,	PSCI_0_2_FN_CPU_ON),
	CALL(cpu_on_high_bits,	call,	PSCI_0_2_FN64_CPU_ON | BIT(32), .target = data_frame),
	CALL(cpu_on_hint_bit,	call,	PSCI_0_2_FN64_CPU_ON | ARM_SMCCC_1_3_SVE_HINT),
	CALL(cpu_suspend,	call,	PSCI_0_2_FN64_CPU_SUSPEND, .target = data_frame),
	CALL(cpu_suspend_32,	call,	PSCI_0_2_FN_CPU_SUSPEND),
	CALL(system_suspend,	system_suspend, PSCI_1_0_FN64_SYSTEM_SUSPEND, .target = data_frame,
	     .no_control = "the machine would not wake"),

	CALL(unlisted,		call,	SIP_CALL_UID),
	CALL(unlisted_by_helper, call_by_helper, SIP_CALL_UID),
	CALL(sdei_register,	call,	SDEI_1_0_FN_SDEI_EVENT_REGISTER),

	CALL(stub_set_vectors,	hypercall, HVC_SET_VECTORS),
	CALL(stub_soft_restart,	hypercall, HVC_SOFT_RESTART),
	CALL(stub_reset_vectors, hypercall, HVC_RESET_VECTORS),
	CALL(stub_finalise_el2,	hypercall, HVC_FINALISE_EL2),
	CALL(stub_listed_call,	listed_hypercall, PSCI_0_2_FN_PSCI_VERSION),
	{}
};
