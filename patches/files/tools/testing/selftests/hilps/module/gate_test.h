/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GATE_TEST_H
#define GATE_TEST_H

#undef pr_fmt
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/printk.h>
#include <linux/types.h>

#include "older.h"

/* gate_text.c */
int gate_patch(u64 va, const u32 *insns, size_t size);
u64 gate_handler(unsigned int slot);

/* gate_enter.c */
int gate_enter(u64 pc, u64 value, u64 pstate, s64 irq_delay);

/* gate_sweep.c */
int gate_sweep(u64 va, u64 fields);

/* gate_jump.S */
u64 gate_jump(u64 value, u64 lr, u64 irq_delay, u64 *tcr);
void gate_catch(void);

/* gate_probe.S */
extern const u8 gate_probe[], gate_probe_end[];

#endif /* GATE_TEST_H */
