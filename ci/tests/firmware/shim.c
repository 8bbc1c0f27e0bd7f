// SPDX-License-Identifier: GPL-2.0-only
/*
 * A test firmware between Linux, at EL1, and QEMU's PSCI. It adds what QEMU
 * lacks: cores that lose their state when they suspend, and the Spectre
 * workarounds, which it only counts. shim.py defines the other capitals.
 */
#include <stdbool.h>

#include "shim.h"

#define SMCCC_VERSION		0x80000000
#define SMCCC_FEATURES		0x80000001
#define WORKAROUND_1		0x80008000
#define WORKAROUND_2		0x80007fff
#define WORKAROUND_3		0x80003fff
#define PSCI_FEATURES		0x8400000a
#define PSCI_CPU_SUSPEND	0xc4000001
#define PSCI_CPU_ON		0xc4000003
#define PSCI_SYSTEM_SUSPEND	0xc400000e
#define PSCI_POWER_DOWN		(1 << 16)
#define NOT_SUPPORTED		(-1UL)

#define QEMU_BOOT_STUB		0x40000000
#define HCR_TSC			(1UL << 19)
#define HCR_RW			(1UL << 31)
#define HCR_APK_API		(3UL << 40)
#define HCR_ATA			(1UL << 56)
#define SCTLR_MMU_OFF		0x30d00800
#define SPSR_AARCH32		(1 << 4)
#define ISAR1_PAC		0xff0
#define JUNK			0x5a5a5a5a5a5a5a5aUL

#define get(reg)	({ u64 v; asm volatile("mrs %0, " #reg : "=r" (v)); v; })
#define set(reg, v)	asm volatile("msr " #reg ", %0" : : "r" ((u64)(v)))

/* One for each core. Record in shim.py has the same fields. */
struct record {
	u64 starts, idle_resumes, system_resumes, standbys;
	u64 lowest_entry, highest_entry;
	u64 workaround_1, ssbd_off, ssbd_on, workaround_3_a64, workaround_3_a32;
};

static struct record *const records = (struct record *)RECORDS;

static volatile struct {
	u64 entry, context;
} requests[MAX_CORES];

static u64 this_core(void)
{
	return get(mpidr_el1) & 0xff;
}

static u64 call_qemu(u64 id, u64 a1, u64 a2, u64 a3)
{
	register u64 x0 asm("x0") = id;
	register u64 x1 asm("x1") = a1;
	register u64 x2 asm("x2") = a2;
	register u64 x3 asm("x3") = a3;

	asm volatile("dsb sy; smc #0" : "+r" (x0) : "r" (x1), "r" (x2), "r" (x3) : "memory");
	return x0;
}

static void lose_state(void)
{
	set(sctlr_el1, SCTLR_MMU_OFF);
	set(cpacr_el1, 0);
	set(ttbr0_el1, JUNK);
	set(ttbr1_el1, JUNK);
	set(tcr_el1, JUNK);
	set(mair_el1, JUNK);
	set(vbar_el1, JUNK);
	set(contextidr_el1, JUNK);
	set(tpidr_el0, JUNK);
	set(tpidrro_el0, JUNK);
	set(tpidr_el1, JUNK);
	set(sp_el0, JUNK);
	set(sp_el1, JUNK);
	if (get(id_aa64isar1_el1) & ISAR1_PAC) {
		set(apiakeylo_el1, JUNK);
		set(apibkeylo_el1, JUNK);
	}
	asm volatile("isb; tlbi vmalle1; dsb sy");
}

static _Noreturn void power_up(u64 *count, u64 entry, u64 context)
{
	struct record *record = &records[this_core()];

	if (!record->lowest_entry || entry < record->lowest_entry)
		record->lowest_entry = entry;
	if (entry > record->highest_entry)
		record->highest_entry = entry;
	++*count;
	lose_state();
	enter_el1(context, entry);
}

/* Linux has turned the GIC's CPU interface off, and QEMU has no other way to wake. */
static void await_interrupt(void)
{
	set(icc_pmr_el1, 0xff);
	set(icc_igrpen1_el1, 1);
	asm volatile("isb; wfi");
}

void start_core(void)
{
	u64 core = this_core();

	set(hcr_el2, HCR_TSC | HCR_RW | HCR_APK_API | HCR_ATA);
	set(cnthctl_el2, 3);
	set(vmpidr_el2, get(mpidr_el1));
	set(vpidr_el2, MIDR ? MIDR : get(midr_el1));
	if (!requests[core].entry)
		enter_el1(0, QEMU_BOOT_STUB);
	power_up(&records[core].starts, requests[core].entry, requests[core].context);
}

static bool offers(unsigned int id)
{
	return id == WORKAROUND_1 || id == WORKAROUND_2 || (id == WORKAROUND_3 && HAS_WORKAROUND_3);
}

/* @x holds the caller's registers. Returns its new x0. */
u64 serve(const u64 *x)
{
	struct record *record = &records[this_core()];

	switch (x[0]) {
	case PSCI_FEATURES:
		if (x[1] == SMCCC_VERSION || x[1] == PSCI_SYSTEM_SUSPEND)
			return 0;
		break;
	case PSCI_CPU_ON:
		requests[x[1] % MAX_CORES].entry = x[2];
		requests[x[1] % MAX_CORES].context = x[3];
		return call_qemu(PSCI_CPU_ON, x[1], (u64)_start, 0);
	case PSCI_CPU_SUSPEND:
		await_interrupt();
		if (x[1] & PSCI_POWER_DOWN)
			power_up(&record->idle_resumes, x[2], x[3]);
		record->standbys++;
		return 0;
	case PSCI_SYSTEM_SUSPEND:
		await_interrupt();
		power_up(&record->system_resumes, x[1], x[2]);
	case SMCCC_VERSION:
		return 0x10001;
	case SMCCC_FEATURES:
		return offers(x[1]) ? 0 : NOT_SUPPORTED;
	case WORKAROUND_1:
		record->workaround_1++;
		return 0;
	case WORKAROUND_2:
		++*((unsigned int)x[1] ? &record->ssbd_on : &record->ssbd_off);
		return 0;
	case WORKAROUND_3:
		/* The vectors call this while SPSR_EL1 still describes the process. */
		if (get(spsr_el1) & SPSR_AARCH32)
			record->workaround_3_a32++;
		else
			record->workaround_3_a64++;
		return 0;
	}
	return call_qemu(x[0], x[1], x[2], x[3]);
}
