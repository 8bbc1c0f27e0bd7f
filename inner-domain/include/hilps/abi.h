/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Inner domain calls.
 *
 * Branch to HILPS_GATE with the call number in x8, the arguments in x0-x2 and
 * the return address in x30. A struct hilps_reply comes back in x0-x3, and
 * x4-x17 and the flags are lost. Lists and data travel in the calling CPU's
 * argument page. All addresses are physical.
 */
#ifndef HILPS_ABI_H
#define HILPS_ABI_H

#include "types.h"

/* Slot 2 of the private root at T1SZ=19, and slot 194 at T1SZ=17. */
#define HILPS_GATE		HILPS_U64(0xffffe10000000000)
/* Slot 128 at T1SZ=17, and out of range at T1SZ=19. */
#define HILPS_INNER_BASE	HILPS_U64(0xffffc00000000000)
#define HILPS_OUTER_T1SZ	19
#define HILPS_INNER_T1SZ	17

/* Below 256, since some cores have only 8 bits of ASID. */
#define HILPS_INNER_ASID	1

/* The values that VBAR_EL1 may hold: one table for each Spectre-BHB remedy. */
#define HILPS_VECTORS(n)	(HILPS_GATE + 0x1000 + 0x800 * (n))
#define HILPS_VECTORS_PLAIN	0
#define HILPS_VECTORS_LOOP	1
#define HILPS_VECTORS_FIRMWARE	2
#define HILPS_VECTORS_CLEARBHB	3
#define HILPS_NR_VECTORS	4
#define HILPS_GATE_SIZE		(0x1000 + 0x800 * HILPS_NR_VECTORS)

/* Limits on the work in one call, which runs with interrupts off. */
#define HILPS_MAX_BATCH		16
#define HILPS_MAX_PATCH		512
#define HILPS_MAX_LIST		128	/* words, and entries to clear */
#define HILPS_MAX_FORKS		64
#define HILPS_MAX_STORES	32

/* A list of entries lies apart from other arguments, since it grows with interrupts on. */
#define HILPS_LIST_ARGS		128	/* an index, in 64-bit words */

/* x0-x17 lie apart from other arguments, since an NMI may call the firmware. */
#define HILPS_FIRMWARE_ARGS	256	/* an index, in 64-bit words */
#define HILPS_FIRMWARE_REGS	18
#define HILPS_CONDUIT_SMC	0
#define HILPS_CONDUIT_HVC	1

/* In the linear map's invalid entry for a frame that a service has hidden. */
#define HILPS_ALIAS_HIDDEN	(HILPS_U64(1) << 58)

/* Numbers that assembly needs. */
#define __HILPS_CALL_STOP		1
#define __HILPS_CALL_SET_REGISTER	2
#define __HILPS_CALL_MITIGATE		3
#define __HILPS_REG_SCTLR		0

#ifndef __ASSEMBLY__

/*
 * null()			Nothing.
 * stop(tcr)			Stop this core for good.
 * set_register(reg, value)	Write an enum hilps_reg.
 * mitigate(id, state, conduit)	SMCCC_ARCH_WORKAROUND_2 or _3, from code that
 *				cannot find its argument page.
 * firmware(conduit)		An SMC or HVC. Its registers go and come back
 *				at HILPS_FIRMWARE_ARGS in the argument page.
 * switch_mm(root, asid)	Load a user root, or no root if it is 0.
 * set_entry(entry, new)	Store a descriptor. Returns the old one.
 * cmpxchg_entry(entry, new, old)
 *				The same, if the entry still holds @old.
 * set_entries(table, count)	In a user table of the last level, make the
 *				stores listed at HILPS_LIST_ARGS: two words for
 *				each, an entry and a descriptor. Bits 11:3 of
 *				a word name an entry; the rest are ignored.
 * clear_entries(table, count)	The same, with one word for each, to store 0.
 * fork_entries(table, count, child)
 *				The same, to write-protect each entry, setting
 *				bit 55 if it was dirty, and copy it into another
 *				such table without its access flag.
 * claim_tables(count, role)	Turn the frames listed in the argument page
 *				into empty tables, read-only in the linear map.
 * release_tables(count)	Give back empty, unused tables. The caller
 *				flushes the read-only aliases from its TLBs.
 * patch_text(address, size)	Copy whole instructions from the argument page
 *				into one frame of text. An aligned pair is
 *				stored as one.
 * seal()			Keep the kernel's read-only data as it is, and
 *				where it is, for good.
 * read_stat(index)		Returns a counter: the calls, the rules, the events.
 * judge()			Returns 1 if the struct hilps_act in the
 *				argument page is denied.
 * tell()			Give an application the struct hilps_message
 *				there. Returns an enum hilps_answer.
 * read_log(begin, challenge)	Put the next struct hilps_record there, or a
 *				mark at the end of a pass. With @begin, start a
 *				pass over what is waiting now, and give a mark.
 *				The marks of that pass hold its @challenge.
 * check_log()			Returns 1 if the record there has the right tag.
 * run(), copy_user(), protect()
 *				For protected processes: see protect.h.
 * scc()			For sealed modules: see scc.h.
 * dma()			For the SMMU, the GIC and other masters: see dma.h.
 * lock_down(tcr, bhb_loops)	Adopt the kernel's tables, and start to check.
 *				All other cores must wait with DAIF masked, and
 *				then make a call to pick up the new TCR.
 * take_key(page)		Take over a struct hilps_handover, and a seed
 *				from the argument page. Returns an enum
 *				hilps_key_state.
 *
 * The calls from judge to dma, and take_key, may be configured out.
 * The calls from lock_down on are for boot only, and it closes them.
 */
#define HILPS_CALLS(X)				\
	X(NULL,		  null)			\
	X(STOP,		  stop)			\
	X(SET_REGISTER,	  set_register)		\
	X(MITIGATE,	  mitigate)		\
	X(FIRMWARE,	  firmware)		\
	X(SWITCH_MM,	  switch_mm)		\
	X(SET_ENTRY,	  set_entry)		\
	X(CMPXCHG_ENTRY,  cmpxchg_entry)	\
	X(SET_ENTRIES,	  set_entries)		\
	X(CLEAR_ENTRIES,  clear_entries)	\
	X(FORK_ENTRIES,	  fork_entries)		\
	X(CLAIM_TABLES,	  claim_tables)		\
	X(RELEASE_TABLES, release_tables)	\
	X(PATCH_TEXT,	  patch_text)		\
	X(SEAL,		  seal)			\
	X(READ_STAT,	  read_stat)		\
	X(JUDGE,	  judge)		\
	X(TELL,		  tell)			\
	X(READ_LOG,	  read_log)		\
	X(CHECK_LOG,	  check_log)		\
	X(RUN,		  run)			\
	X(COPY_USER,	  copy_user)		\
	X(PROTECT,	  protect)		\
	X(SCC,		  scc)			\
	X(IO,		  io)			\
	X(LOCK_DOWN,	  lock_down)		\
	X(TAKE_KEY,	  take_key)

/*
 * "call" is an unknown call or a malformed argument. Those from "program" to "result"
 * are about protected processes and sealed modules.
 */
#define HILPS_RULES(X)				\
	X(CALL,		call)			\
	X(HIDDEN,	hidden)			\
	X(TABLES,	tables)			\
	X(FRAMES,	frames)			\
	X(TEXT,		text)			\
	X(SCAN,		scan)			\
	X(GATE,		gate)			\
	X(REGISTERS,	registers)		\
	X(ENTRY,	entry)			\
	X(STALE,	stale)			\
	X(SEALED,	sealed)			\
	X(PROGRAM,	program)		\
	X(PAGE,		page)			\
	X(GRANT,	grant)			\
	X(RESUME,	resume)			\
	X(RESULT,	result)			\
	X(DMA,		dma)

/* Costs that no count of instructions shows. */
#define HILPS_EVENTS(X)				\
	X(TLB_FLUSH,	tlb_flushes)		\
	X(LOCK_WAIT,	lock_waits)

#define __HILPS_CALL(id, name)	HILPS_CALL_##id,
#define __HILPS_RULE(id, name)	HILPS_RULE_##id,
#define __HILPS_EVENT(id, name)	HILPS_EVENT_##id,

enum hilps_call { HILPS_CALLS(__HILPS_CALL) HILPS_NR_CALLS };
enum hilps_rule { HILPS_RULES(__HILPS_RULE) HILPS_NR_RULES };
enum hilps_event { HILPS_EVENTS(__HILPS_EVENT) HILPS_NR_EVENTS };

#define HILPS_FIRST_BOOT_CALL	HILPS_CALL_LOCK_DOWN
#define HILPS_FIRST_EVENT	(HILPS_NR_CALLS + HILPS_NR_RULES)
#define HILPS_NR_STATS		(HILPS_FIRST_EVENT + HILPS_NR_EVENTS)

enum hilps_reg {
	HILPS_REG_SCTLR,
	HILPS_REG_MAIR,
	HILPS_REG_VBAR,
	HILPS_REG_TCR,		/* this and the rest never change */
	HILPS_REG_TTBR0,
	HILPS_REG_TTBR1,
	HILPS_REG_TCR2,
	HILPS_REG_PIR,
	HILPS_REG_POR,
	HILPS_NR_REGS
};

/* What a frame of RAM is used for. A table's role names its level. */
enum hilps_role {
	HILPS_ROLE_DATA,
	HILPS_ROLE_TEXT,
	HILPS_ROLE_CHANGING,
	HILPS_ROLE_SEALED,
	HILPS_ROLE_USER_L0 = 4,
	HILPS_ROLE_USER_L1,
	HILPS_ROLE_USER_L2,
	HILPS_ROLE_USER_L3,
	HILPS_ROLE_KERNEL_L1 = 8 + 1,
	HILPS_ROLE_KERNEL_L2,
	HILPS_ROLE_KERNEL_L3,
	HILPS_NR_ROLES
};

/* A status is 0, or one of these with an enum hilps_rule in its low byte. */
#define HILPS_REFUSED		0x100	/* and nothing has changed */
#define HILPS_AUDITED		0x200	/* but audit mode carried it out */
#define HILPS_STATUS_RULE(s)	((s) & 0xff)

struct hilps_reply {
	u64 status;
	u64 result;
	u64 address;		/* what broke the rule, if status is not 0 */
	u64 value;
};

#define __HILPS_SAME(name)	_Static_assert((name) == __##name, "assembly is out of step")

__HILPS_SAME(HILPS_CALL_STOP);
__HILPS_SAME(HILPS_CALL_SET_REGISTER);
__HILPS_SAME(HILPS_CALL_MITIGATE);
__HILPS_SAME(HILPS_REG_SCTLR);

#endif /* __ASSEMBLY__ */
#endif /* HILPS_ABI_H */
