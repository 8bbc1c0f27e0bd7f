// SPDX-License-Identifier: GPL-2.0-only
/* Loads and stores that survive a fault, and say which one they took. */
#include "test.h"

#include <linux/uaccess.h>

#include <asm/esr.h>

/* With interrupts off, nothing overwrites the syndrome after the fixup. */
static struct abort probe(void *va, u64 value, bool store)
{
	guard(irqsave)();
	pagefault_disable();
	if (store)
		__put_kernel_nofault(va, &value, u64, fault);
	else
		__get_kernel_nofault(&value, va, u64, fault);
	pagefault_enable();
	return (struct abort){};

fault:
	pagefault_enable();
	return (struct abort){ read_sysreg(esr_el1), read_sysreg(far_el1) };
}

struct abort probe_load(const void *va)
{
	return probe((void *)va, 0, false);
}

struct abort probe_store(void *va, u64 value)
{
	return probe(va, value, true);
}

/* @syndrome is a type of fault, at any level, with ESR_ELx_WNR for a store. */
void check_fault(struct test *t, struct abort fault, const void *va, u64 syndrome)
{
	check_eq(t, ESR_ELx_EC(fault.esr), ESR_ELx_EC_DABT_CUR);
	check_eq(t, fault.esr & (ESR_ELx_FSC_TYPE | ESR_ELx_WNR), syndrome);
	check_eq(t, sign_extend64(fault.far, 55), sign_extend64((u64)va, 55));
}
