/* SPDX-License-Identifier: GPL-2.0-only */
/* Name a forbidden instruction, for the module loader and for hilps-scan. */
#ifndef __HILPS_INSN_NAME_H
#define __HILPS_INSN_NAME_H

#include "inner-domain/include/hilps/scan.h"

#define HILPS_INSN_NAME_SIZE	48

static inline const char *hilps_sys_name(u32 sys)
{
	static const struct { u16 sys; const char *name; } names[] = {
		{ HILPS_SYS(1, 0, 7, 6, 2), "dc isw" },
		{ HILPS_SYS(1, 0, 7, 10, 2), "dc csw" },
		{ HILPS_SYS(1, 0, 7, 14, 2), "dc cisw" },
		{ HILPS_SYS(3, 0, 1, 0, 0), "sctlr_el1" },
		{ HILPS_SYS(3, 0, 1, 0, 1), "actlr_el1" },
		{ HILPS_SYS(3, 0, 2, 0, 0), "ttbr0_el1" },
		{ HILPS_SYS(3, 0, 2, 0, 1), "ttbr1_el1" },
		{ HILPS_SYS(3, 0, 2, 0, 2), "tcr_el1" },
		{ HILPS_SYS(3, 0, 2, 0, 3), "tcr2_el1" },
		{ HILPS_SYS(3, 0, 9, 10, 0), "pmblimitr_el1" },
		{ HILPS_SYS(3, 0, 9, 10, 1), "pmbptr_el1" },
		{ HILPS_SYS(3, 0, 9, 11, 0), "trblimitr_el1" },
		{ HILPS_SYS(3, 0, 9, 11, 1), "trbptr_el1" },
		{ HILPS_SYS(3, 0, 9, 11, 2), "trbbaser_el1" },
		{ HILPS_SYS(3, 0, 10, 2, 0), "mair_el1" },
		{ HILPS_SYS(3, 0, 10, 2, 3), "pir_el1" },
		{ HILPS_SYS(3, 0, 10, 2, 4), "por_el1" },
		{ HILPS_SYS(3, 0, 10, 3, 0), "amair_el1" },
		{ HILPS_SYS(3, 0, 12, 0, 0), "vbar_el1" },
		{ HILPS_SYS(3, 4, 1, 1, 0), "hcr_el2" },
		{ HILPS_SYS(3, 4, 12, 0, 0), "vbar_el2" },
	};

	for (unsigned int i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (names[i].sys == sys)
			return names[i].name;
	return NULL;
}

static inline const char *hilps_exception_name(u32 insn)
{
	switch (insn & 0xe0001f) {
	case 0x000002:
		return "hvc";
	case 0x000003:
		return "smc";
	case 0x400000:
		return "hlt";
	default:
		return "an unlisted exception";
	}
}

static inline const char *hilps_insn_name(u32 insn, char buf[HILPS_INSN_NAME_SIZE])
{
	static const char *const verbs[] = { "msr", "mrs", "msrr", "mrrs",
					     "sys", "sysl", "sysp", "sysp" };
	u32 sys = HILPS_SYS_OF(insn);
	const char *verb = verbs[(HILPS_SYS_OP0(sys) == 1) << 2 | ((insn >> 21) & 3)];
	const char *name = hilps_sys_name(sys);

	if (!(insn & HILPS_INSN_SYSTEM))
		return hilps_exception_name(insn);
	if (name && HILPS_SYS_OP0(sys) == 1)
		return name;

	if (name)
		snprintf(buf, HILPS_INSN_NAME_SIZE, "%s %s", verb, name);
	else
		snprintf(buf, HILPS_INSN_NAME_SIZE, "%s s%u_%u_c%u_c%u_%u%s", verb,
			 HILPS_SYS_OP0(sys), HILPS_SYS_OP1(sys), HILPS_SYS_CRN(sys),
			 HILPS_SYS_CRM(sys), HILPS_SYS_OP2(sys),
			 hilps_is_impdef(sys) ? ", IMPDEF" : "");
	return buf;
}

#endif /* __HILPS_INSN_NAME_H */
