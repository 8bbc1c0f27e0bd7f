/* SPDX-License-Identifier: GPL-2.0-only */
/* The hot parts of the hardware layer. On the host they are plain functions. */
#ifndef HOST_HW_INLINE_H
#define HOST_HW_INLINE_H

struct cpu *this_cpu(void);
void hw_relax(void);
void hw_publish(void);
u64 hw_counter(void);
bool hw_is_inner_asid(u16 asid);
void hw_switch_mm(phys_t root, u16 asid);

#endif /* HOST_HW_INLINE_H */
