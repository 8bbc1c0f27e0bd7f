/* SPDX-License-Identifier: GPL-2.0-only */
/* Firmware calls as the specifications define them, kept apart from the core's list. */
#ifndef TESTS_SMCCC_H
#define TESTS_SMCCC_H

#include <hilps/types.h>

#define PSCI_32		0x84000000ULL
#define PSCI_64		0xc4000000ULL

#define CPU_SUSPEND	(PSCI_64 + 0x01)
#define CPU_ON		(PSCI_64 + 0x03)
#define SYSTEM_SUSPEND	(PSCI_64 + 0x0e)
#define SDEI_REGISTER	(PSCI_64 + 0x21)

#define WORKAROUND_2	0x80007fffULL
#define WORKAROUND_3	0x80003fffULL

/* The register in which a call takes an address to run code from, or 0. */
int smccc_entry_register(u32 id);
/* Whether @regs ask for a start or a resume, just as Linux does. */
bool smccc_enters_kernel(const u64 *regs);
/* Whether Linux or the vendor needs the call, and it takes no address. */
bool smccc_is_plain(u32 id);

#endif /* TESTS_SMCCC_H */
