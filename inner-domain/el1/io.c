// SPDX-License-Identifier: GPL-2.0-only
/* Devices' registers. Each access is in order with those to memory on both sides of it. */
#include "el1.h"

u64 hw_read_io(u64 address, unsigned int size)
{
	u64 value;

	if (size == sizeof(u64))
		asm volatile("ldr %0, [%1]" : "=r" (value) : "r" (address));
	else
		asm volatile("ldr %w0, [%1]" : "=r" (value) : "r" (address));
	dsb(ld);
	return value;
}

void hw_write_io(u64 address, u64 value, unsigned int size)
{
	dsb(sy);
	if (size == sizeof(u64))
		asm volatile("str %0, [%1]" : : "r" (value), "r" (address));
	else if (size == sizeof(u32))
		asm volatile("str %w0, [%1]" : : "r" (value), "r" (address));
	else if (size == sizeof(u16))
		asm volatile("strh %w0, [%1]" : : "r" (value), "r" (address));
	else
		asm volatile("strb %w0, [%1]" : : "r" (value), "r" (address));
	dsb(sy);
}

void hw_publish_to_devices(void)
{
	dsb(oshst);
}
