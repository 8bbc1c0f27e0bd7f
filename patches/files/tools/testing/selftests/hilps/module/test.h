/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A case is one row in a suite's table: an act, a frame to aim it at, and the
 * rule that forbids it. Unless the row says otherwise, the act must succeed
 * with hilps=off, which shows that the inner domain is what stops it.
 */
#ifndef HILPS_TEST_H
#define HILPS_TEST_H

#include <linux/ioport.h>
#include <linux/mm.h>
#include <linux/sizes.h>

#include <asm/hilps_call.h>

/* For the layout of the inner address space. */
#include <asm/../../hilps/inner-domain/include/hilps/boot.h>

#include "older.h"

struct test;

struct test_case {
	const char *name;
	void (*act)(struct test *t);
	phys_addr_t (*target)(struct test *t);
	enum hilps_rule rule;

	/* For the act to interpret. */
	enum hilps_role role;
	enum hilps_reg reg;
	u64 bits;

	/* Audit mode refuses it, although it lets others of this rule pass. */
	bool never_audited;
	/* There is no control, because no mode allows it... */
	bool every_mode;
	/* ...or for this reason. It is skipped in a mode that would allow it. */
	const char *no_control;
};

#define FORBID(_name, _rule, _act, ...)	\
	{ .name = #_name, .rule = HILPS_RULE_##_rule, .act = (_act), __VA_ARGS__ }
#define ALLOW(_name, _act, ...)		\
	{ .name = #_name, .act = (_act), __VA_ARGS__ }

/* Each ends with an empty row. */
extern const struct test_case access_cases[], alias_cases[], call_cases[], claim_cases[],
	entry_cases[], firmware_cases[], link_cases[], list_cases[], live_cases[], map_cases[],
	oops_cases[], patch_cases[], pool_cases[], race_cases[], register_cases[], release_cases[],
	root_cases[], scan_cases[], sealed_cases[], text_cases[], tlb_cases[], vmap_cases[];

struct test {
	const struct test_case *row;
	enum hilps_rule rule;
	bool every_mode;
	phys_addr_t target;
	struct seq_file *transcript;
	unsigned int checks;
};

/* main.c */
extern bool entered_at_el2;

/* expect.c */
/* For a report whose value only the inner domain knows. */
#define ANY_VALUE	0xa11a11a11a11a11aULL

enum verdict { ALLOWED, AUDITED, REFUSED };

struct idc {
	u64 nr, a0, a1, a2;
};

int expect_init(const char *mode);
bool protecting(void);
enum verdict verdict(const struct test *t);

bool __check(struct test *t, u64 seen, u64 wanted, const char *what, const char *file, int line);
#define check_eq(t, seen, wanted)	__check(t, seen, wanted, #seen, __FILE__, __LINE__)
#define check(t, condition)		__check(t, !!(condition), 1, #condition, __FILE__, __LINE__)
void skip(struct test *t, const char *reason);

bool expect_report(struct test *t, u64 nr, u64 address, u64 value, unsigned long caller);
bool attempt_about(struct test *t, struct idc call, u64 address, u64 value);
bool attempt(struct test *t, u64 nr, u64 a0, u64 a1);
u64 allowed(struct test *t, u64 nr, u64 a0, u64 a1);
void undo(struct test *t, u64 nr, u64 a0, u64 a1);

/* fixture.c */
#define DATA_PATTERN	0x5a5a5a5a5a5a5a5aULL	/* not a valid descriptor */

int fixture_init(void);
void fixture_exit(void);
void fixture_set_up(struct test *t);
void fixture_tear_down(struct test *t);

phys_addr_t holder(enum hilps_role role);
phys_addr_t spare(enum hilps_role role);
phys_addr_t data_frame(struct test *t);
void claim_table(struct test *t, phys_addr_t pa, enum hilps_role role);
void release_table(struct test *t, phys_addr_t pa);
void restore_data(struct test *t);

/* targets.c */
extern struct resource inner, gate;

int targets_init(void);
bool overlaps(const struct resource *res, phys_addr_t pa, u64 size);
const void *view(phys_addr_t pa);

phys_addr_t inner_root(struct test *t);
phys_addr_t inner_padding(struct test *t);
phys_addr_t inner_records(struct test *t);
phys_addr_t gate_frame(struct test *t);
phys_addr_t vectors_frame(struct test *t);
phys_addr_t kernel_text(struct test *t);
phys_addr_t module_text(struct test *t);
phys_addr_t read_only_data(struct test *t);
phys_addr_t ro_after_init_data(struct test *t);
phys_addr_t new_text(struct test *t);
phys_addr_t aliased_data(struct test *t);
phys_addr_t kernel_l1(struct test *t);
phys_addr_t kernel_l2(struct test *t);
phys_addr_t kernel_l3(struct test *t);
phys_addr_t user_root(struct test *t);
phys_addr_t user_l1(struct test *t);
phys_addr_t user_l2(struct test *t);
phys_addr_t user_l3(struct test *t);

/* jit.c */
void jit_init(void);
void jit_exit(void);
void *jit_function(void);
phys_addr_t jit_text(struct test *t);

/* decode.c */
#define INSN_WRITE_TCR	0xd5182040	/* from x0 */
#define INSN_RT		GENMASK(4, 0)
#define INSN_NOP	0xd503201f

bool is_dangerous(u32 insn);

/* walk.c */
/* The address in a descriptor, a TTBR or PAR_EL1. */
#define FRAME_MASK	GENMASK_ULL(47, PAGE_SHIFT)
#define NO_FRAME	PHYS_ADDR_MAX

#define LEAF_BASE	(PTE_AF | PTE_SHARED | PTE_UXN | PTE_ATTRINDX(MT_NORMAL))
#define KERNEL_RWX	(LEAF_BASE | PTE_VALID)
#define KERNEL_RX	(KERNEL_RWX | PTE_RDONLY)
#define KERNEL_RW	(KERNEL_RWX | PTE_PXN)
#define KERNEL_RO	(KERNEL_RW | PTE_RDONLY)
#define USER_RW		(KERNEL_RW | PTE_USER | PTE_NG)
#define USER_RO		(USER_RW | PTE_RDONLY)

extern u64 *kernel_root;

int walk_init(void);
u64 *walk(u64 *root, unsigned long va, int level);
u64 *find_leaf(const void *va);
u64 try_translate(const void *va);
phys_addr_t translate(const void *va);
bool is_writable(const void *va);

static inline int role_level(enum hilps_role role)
{
	return role % 4;
}

static inline u64 level_size(int level)
{
	return BIT_ULL(ARM64_HW_PGTABLE_LEVEL_SHIFT(level));
}

static inline u64 entry_at(phys_addr_t pa)
{
	return READ_ONCE(*(u64 *)__va(pa));
}

/* probe.c */
struct abort {
	u64 esr;		/* 0 if there was none */
	u64 far;
};

struct abort probe_load(const void *va);
struct abort probe_store(void *va, u64 value);
void check_fault(struct test *t, struct abort fault, const void *va, u64 syndrome);

/* root.c */
struct user_space {
	phys_addr_t root;
	u64 asid;
};

struct user_space loaded_user_space(void);

/* snapshot.S */
struct snapshot {
	u64 x[30];
	u64 sp;
	u64 daif;
};

void snapshot_call(u64 nr, struct snapshot before_and_after[2]);

/* bystander.c */
struct bystander {
	void (*before)(struct bystander *b);
	void (*after)(struct bystander *b);
	int step;
};

bool bystander_start(struct test *t, struct bystander *b);
void bystander_resume(struct bystander *b);
void bystander_join(struct bystander *b);
void bystander_finish(struct bystander *b);

#endif /* HILPS_TEST_H */
