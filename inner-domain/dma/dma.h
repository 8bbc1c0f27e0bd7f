/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The "dma" rule.
 *
 * smmu_lock covers the SMMUs, their domains, and the chains of mappings. A change of role
 * takes it inside kernel_lock, so frames are borrowed and given back without it.
 * guard_lock covers all other guards, and is never held with either.
 */
#ifndef DMA_DMA_H
#define DMA_DMA_H

#include <hilps/dma.h>

#include "../core/descriptor.h"
#include "../core/hide.h"
#include "../core/rule.h"

#define ROLE_DMA	(ROLE_HIDDEN + 16)
#define ROOT_ENTRIES	BIT(HILPS_IOVA_BITS - 30)

/* One frame. */
struct domain {
	u64 root[ROOT_ENTRIES];
	u64 context[8];		/* the SMMU's context descriptor */
	const struct hilps_guard *smmu;
	u64 number;		/* its ASID */
	u64 streams;
	phys_t spare;		/* a frame for the links of the next table, if @has_spare */
	bool has_spare;
	bool ending;		/* nothing else is allowed then */
};

extern struct lock smmu_lock;

#define for_each_guard(guard)	\
	for (const struct hilps_guard *(guard) = boot.guards; \
	     (guard) < boot.guards + boot.nr_guards; (guard)++)

static inline u32 read32(const struct hilps_guard *guard, u64 offset)
{
	return hw_read_io(guard->registers + offset, sizeof(u32));
}

static inline u64 read64(const struct hilps_guard *guard, u64 offset)
{
	return hw_read_io(guard->registers + offset, sizeof(u64));
}

static inline void write32(const struct hilps_guard *guard, u64 offset, u32 value)
{
	hw_write_io(guard->registers + offset, value, sizeof(value));
}

static inline void write64(const struct hilps_guard *guard, u64 offset, u64 value)
{
	hw_write_io(guard->registers + offset, value, sizeof(value));
}

static inline u64 field(u64 value, unsigned int high, unsigned int low)
{
	return (value & GENMASK(high, low)) >> low;
}

/* There may be no memset(). */
static inline void zero_words(u64 *words, u64 size)
{
	for (u64 i = 0; i < size / sizeof(*words); i++)
		WRITE_ONCE(words[i], 0);
}

/*
 * A checker sees each write to a guard's registers, aligned and within its range, under
 * guard_lock. It makes the write itself, or something safe in its place, and returns true.
 */
#define DECLARE_CHECKER(id, name)	\
	bool check_##name(const struct hilps_guard *guard, u64 offset, u64 value,	\
			  unsigned int size);
HILPS_CHECKERS(DECLARE_CHECKER)

/* guard.c */
bool pin_ordinary(phys_t pa, u64 size);
void unpin_ordinary(phys_t pa, u64 size);
void guard_write(const struct hilps_guard *guard, u64 offset, u64 value, u64 size);
void guard_command(const struct hilps_guard *guard);

/* gicr.c and its.c */
bool gicr_adopt(const struct hilps_guard *guard);
bool its_adopt(const struct hilps_guard *guard);
void its_command(const struct hilps_guard *guard);

/* smmu.c */
void smmu_start(const struct hilps_guard *smmu);
bool smmu_is_on(const struct hilps_guard *smmu);
u64 smmu_max_domains(const struct hilps_guard *smmu);
void smmu_describe(struct domain *domain);
u64 smmu_attach(const struct hilps_guard *smmu, u64 stream, struct domain *domain);
u64 smmu_grow(const struct hilps_guard *smmu, u64 stream, phys_t pa);
void smmu_forget(const struct domain *domain, u64 iova, u64 pages);
void smmu_forget_all(const struct hilps_guard *smmu);
bool smmu_read_event(const struct hilps_guard *smmu, u64 *event);

/* chain.c. A leaf's ID is its table's number and its index there. */
bool chains_add_table(phys_t table, phys_t links);
phys_t chains_remove_table(phys_t table);
void leaf_link(u64 *leaf, u64 desc);
void leaf_unlink(u64 *leaf);

/* domain.c */
struct domain *domain_find(u64 number);
u64 domain_new(const struct hilps_guard *smmu, u64 number, phys_t pa);
u64 domain_grow(struct domain *domain, u64 iova, phys_t pa);
u64 domain_map(struct domain *domain, u64 iova, u64 what, u64 count);
void domain_unmap(struct domain *domain, u64 iova, u64 count);
u64 domain_look_up(struct domain *domain, u64 iova);
u64 domain_end(struct domain *domain);

#endif /* DMA_DMA_H */
