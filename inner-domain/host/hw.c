// SPDX-License-Identifier: GPL-2.0-only
/* core/hw.h on the fake machine, and the loader's part of the boot. */
#include <hilps/watch.h>
#include <sched.h>
#include <setjmp.h>

#include "../core/hide.h"
#include "machine.h"

static struct cpu cpus[NR_CPUS];
static bool meddling;
static _Thread_local int current;
static _Thread_local jmp_buf stopped;

/* Each access to the hardware is a chance for another CPU to get in between. */
static void preempt(const char *step)
{
	int cpu = current;

	if (machine.meddle && !meddling) {
		meddling = true;
		machine.meddle(step);
		meddling = false;
		current = cpu;
	}
	if (machine.racing)
		sched_yield();
}

struct cpu *this_cpu(void)
{
	return &cpus[current];
}

struct cpu *hw_cpu(unsigned int index)
{
	return &cpus[index];
}

void hw_relax(void)
{
	if (!machine.racing)
		fail("deadlock: the only running CPU waits for a lock");
	preempt(__func__);
}

void hw_publish(void)
{
	preempt(__func__);
	machine_observe();
}

u64 hw_counter(void)
{
	static u64 ticks;

	return __atomic_add_fetch(&ticks, 1, __ATOMIC_RELAXED);
}

void hw_flush_tlbs(void)
{
	preempt(__func__);
	machine_flush_tlbs();
	if (!machine.racing)
		private_flush();
}

void hw_flush_private_tlbs(void)
{
	preempt(__func__);
	private_flush();
}

/* The process may make calls as another CPU meanwhile. */
bool hw_run(struct context *context, phys_t root, bool flush)
{
	int cpu = current;
	bool trapped;

	private_enter(cpu, root, flush);
	trapped = machine.process(cpu, context);
	current = cpu;
	return trapped;
}

void hw_flush_icaches(void)
{
	preempt(__func__);
	machine_flush_icaches();
}

void hw_flush_dcache(const void *start, u64 size)
{
	preempt(__func__);
	machine_flush_dcache((u64)start - boot.window_offset, size);
}

u64 hw_read_register(enum hilps_reg reg)
{
	return machine.cpus[current].regs[reg];
}

void hw_write_register(enum hilps_reg reg, u64 value)
{
	machine.cpus[current].regs[reg] = value;
}

bool hw_is_inner_asid(u16 asid)
{
	return (asid & machine.asid_mask) == HILPS_INNER_ASID;
}

void hw_switch_mm(phys_t root, u16 asid)
{
	preempt(__func__);
	machine.cpus[current].root = root;
	machine.cpus[current].asid = asid;
}

void hw_set_gate(u64 tcr, u64 bhb_loops)
{
	machine.gate_updates++;
	machine.gate_tcr = tcr;
}

void hw_call_firmware(unsigned int conduit, u64 *regs)
{
	preempt(__func__);
	machine.nr_firmware_calls++;
	machine.firmware.cpu = current;
	machine.firmware.conduit = conduit;
	for (int i = 0; i < HILPS_FIRMWARE_REGS; i++) {
		machine.firmware.regs[i] = regs[i];
		regs[i] = ~regs[i];
	}
}

void hw_stop(u64 tcr)
{
	longjmp(stopped, 1);
}

static struct hilps_reply reply_with(u64 result)
{
	struct hilps_reply reply = { .result = result };

	if (this_cpu()->status)
		domain_reply(&reply, reply.result);
	return reply;
}

struct hilps_reply machine_call(int cpu, u64 nr, const u64 *args)
{
	current = cpu;
	if (setjmp(stopped))
		return (struct hilps_reply){ .status = STATUS_STOPPED };

	return reply_with(domain_call(args[0], args[1], args[2], nr));
}

struct hilps_reply machine_hide(int cpu, u64 pa, u8 role, u64 note)
{
	current = cpu;
	return reply_with(frame_hide(pa, role, note));
}

struct hilps_reply machine_reveal(int cpu, u64 pa)
{
	current = cpu;
	/* The record is the service's, so it may have left anything there. */
	frame_find(pa)->refs = FRAME_MAX_REFS;
	frame_reveal(pa);
	return reply_with(0);
}

u64 machine_note(u64 pa)
{
	return frame_note(pa);
}

static void reset_cpu(int cpu)
{
	for (int reg = 0; reg < HILPS_NR_REGS; reg++)
		machine.cpus[cpu].regs[reg] = boot_registers[reg];
	machine.cpus[cpu].root = EMPTY_ROOT;
	machine.cpus[cpu].asid = 0;
}

void machine_restart_cpu(int cpu, enum hilps_start start)
{
	reset_cpu(cpu);
	current = cpu;
	domain_cpu_started(start);
	machine_observe();
}

static u64 list_ranges(struct hilps_range *ranges, const struct frameset *set)
{
	for (unsigned int i = 0; i < set->count; i++)
		ranges[i] = (struct hilps_range){ set->runs[i].start, set->runs[i].end };
	return set->count;
}

struct hilps_boot *machine_description(void)
{
	return &boot;
}

static void describe_kernel(void)
{
	boot.text_start = TEXT_BLOCK;
	boot.rodata = (struct hilps_range){ RODATA, IMAGE_DATA };
	boot.image_offset = IMAGE_OFFSET;
	boot.kernel_start = KERNEL_START;
	boot.kernel_resume = KERNEL_RESUME;
	boot.firmware_entry = FIRMWARE_ENTRY;
	boot.vendor_calls[0] = (struct hilps_range){ VENDOR_CALLS, VENDOR_CALLS_END };
	boot.vendor_calls[1] = (struct hilps_range){ CARELESS_CALLS, CARELESS_CALLS_END };
	boot.nr_vendor_calls = 2;
}

static void describe_machine(void)
{
	boot.tcr = boot_registers[HILPS_REG_TCR];
	boot.empty_root = EMPTY_ROOT;
	boot.inner = (struct hilps_range){ INNER_START, INNER_END };
	boot.gate = (struct hilps_range){ GATE_START, GATE_END };
	boot.records = RECORDS;
	boot.window_offset = (u64)ram_at(0);
	boot.kernel_roots[0] = LINEAR_ROOT;
	boot.kernel_roots[HILPS_KERNEL_SLOTS - 1] = KERNEL_ROOT;
	machine_set_user_level(1);
	boot.linear_offset = LINEAR_OFFSET;
	boot.arg_pages = ARG_PAGES;
	boot.nr_cpus = NR_CPUS;
	boot.nr_ram = list_ranges(boot.ram, &layout.ram);
	boot.nr_devices = list_ranges(boot.devices, &layout.devices);
}

/* The rings lie outside the fake RAM, since even a refused call writes to one. */
static void describe_watch(void)
{
	static u64 rings[2048];

	if (hilps_rings_size(NR_CPUS, RING_SLOTS) > sizeof(rings))
		fail("the rings have outgrown their memory");
	boot.rings = (u64)rings - boot.window_offset;
	boot.ring_slots = RING_SLOTS;
	boot.filter = FILTER;
	boot.counter_hz = 1000;
}

/* The last frame's record is the last thing in each bank's share. */
static void check_records(void)
{
	u64 end = RECORDS;

	for (const struct hilps_range *bank = boot.ram; bank < boot.ram + boot.nr_ram; bank++) {
		end += hilps_records_size(bank);
		if (end > INNER_END || (void *)(frame_find(bank->end - FRAME) + 1) > ram_at(end))
			fail("the records have outgrown their memory");
	}
}

void machine_set_user_level(int level)
{
	machine.user_level = level;
	boot.user_root_role = HILPS_ROLE_USER_L0 + level;
}

void machine_power_on(enum hilps_mode mode)
{
	layout_init();
	ram_init();
	machine.asid_mask = 0xffff;
	machine.unprotected = mode == HILPS_MODE_OFF;
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		reset_cpu(cpu);

	describe_machine();
	describe_kernel();
	describe_watch();
	boot.mode = mode;
	domain_init();
	check_records();
}
