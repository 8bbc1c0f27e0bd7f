// SPDX-License-Identifier: GPL-2.0-only
/* Go under the inner domain, and start the guest on each core. */
#include "hypervisor.h"

/* RW, APK, API and ATA: a 64-bit guest, with pointer authentication and tags. */
#define HCR_GUEST	(HILPS_HCR_FIXED | 1ULL << 31 | 3ULL << 40 | 1ULL << 56)
#define SCTLR_EL1_OFF	0x30d00800
#define CPTR_RES1	0x33ff
#define CPTR_TZ		(1 << 8)
#define CPTR_TSM	(1 << 12)
#define SMCR_FA64	(1ULL << 31)
#define HFGXTR_SME	(3ULL << 54)
#define LONGEST_VECTORS	0xf

#define has(reg, shift)	((read_sysreg(reg) >> (shift)) & 0xf)

u64 args[MAX_CPUS][HILPS_PAGE_WORDS] __page_aligned;
struct start starts[MAX_CPUS];
static u64 guest_root;

int putchar(int c)
{
	volatile u32 *uart = (volatile u32 *)UART;

	if (c == '\n')
		putchar('\r');
	while (uart[6] & 1 << 5)	/* the queue is full */
		;
	uart[0] = c;
	return c;
}

/* As Linux's boot protocol asks, but for HCRX, which TF-A 2.8 keeps from EL2. */
static void trap_nothing(void)
{
	bool sve = has(id_aa64pfr0_el1, 32), sme = has(id_aa64pfr1_el1, 24);
	bool pmu = has(id_aa64dfr0_el1, 8) % 0xf;

	write_sysreg(CPTR_RES1 & ~(sve ? CPTR_TZ : 0) & ~(sme ? CPTR_TSM : 0), cptr_el2);
	asm volatile("isb");
	if (sve)
		write_sysreg(LONGEST_VECTORS, s3_4_c1_c2_0);
	if (sme)
		write_sysreg(LONGEST_VECTORS | (read_sysreg(s3_0_c0_c4_5) >> 63 ? SMCR_FA64 : 0),
			     s3_4_c1_c2_6);

	if (has(id_aa64mmfr0_el1, 56)) {	/* fine-grained traps */
		write_sysreg(sme ? HFGXTR_SME : 0, s3_4_c1_c1_4);
		write_sysreg(sme ? HFGXTR_SME : 0, s3_4_c1_c1_5);
		write_sysreg(0, s3_4_c1_c1_6);
		write_sysreg(0, s3_4_c3_c1_4);
		write_sysreg(0, s3_4_c3_c1_5);
	}

	write_sysreg(0, hstr_el2);
	write_sysreg(3, cnthctl_el2);
	write_sysreg(0, cntvoff_el2);
	write_sysreg(read_sysreg(midr_el1), vpidr_el2);
	write_sysreg(read_sysreg(mpidr_el1), vmpidr_el2);
	write_sysreg(0xf, icc_sre_el2);
	asm volatile("isb");
	write_sysreg(0, ich_hcr_el2);

	if (!hilps_try(HILPS_CALL_SET_REGISTER, HILPS_REG_MDCR,
		       pmu ? (read_sysreg(pmcr_el0) >> 11) & 0x1f : 0))
		fatal();
}

void run_guest(void)
{
	const struct start *start = &starts[this_cpu()];

	trap_nothing();
	write_sysreg(SCTLR_EL1_OFF, sctlr_el1);
	if (!hilps_try(HILPS_CALL_SWITCH_MM, guest_root, 0) ||
	    !hilps_try(HILPS_CALL_SET_REGISTER, HILPS_REG_HCR, HCR_GUEST))
		fatal();
	enter_guest(start->pc, start->x0);
}

void cold_start(u64 device_tree)
{
	static const struct hilps_range others[] = { { 0, OWN_START }, { OWN_END, MACHINE_END } };
	static const u64 mpidrs[MAX_CPUS] = { 0, 1, 2, 3 };
	static u64 root[2];
	static struct hilps_port port = {
		.inner = { OWN_END - HILPS_INNER_SIZE, OWN_END },
		.ram = { OWN_START, (u64)image_end },
		.text_start = (u64)text_start,
		.rodata = { (u64)rodata_start, (u64)rodata_end },
		.devices = others,
		.nr_devices = 2,
		.root = root,
		.nr_root_entries = 2,
		.mair = 0x04ff,
		.mpidrs = mpidrs,
		.nr_cpus = MAX_CPUS,
		.args = args,
		.cpu_start = cpu_start,
		.console = UART,
	};

	map_self(root);
	if (!hilps_load(&port))
		fatal();
	hilps_enable();
	if (!hilps_lock_down())
		fatal();

	guest_root = map_guest();
	starts[0] = (struct start){ GUEST_BASE, device_tree };
	run_guest();
}
