// SPDX-License-Identifier: GPL-2.0-only
/*
 * A driver for the SMMUv3, with stage 1 only. No stream bypasses it, and it sends no MSI.
 * The loader has seen that it is coherent, reaches all of RAM, and has what this uses.
 */
#include "dma.h"

#define IDR0			0x0
#define IDR0_HYP		BIT(9)
#define IDR0_ATS		BIT(10)
#define IDR0_ASID16		BIT(12)
#define IDR0_MSI		BIT(13)
#define IDR0_STALL_MODEL	GENMASK(25, 24)
#define IDR1			0x4
#define IDR5			0x14
#define CR0			0x20
#define CR0_ENABLE		BIT(0)
#define CR0_QUEUES		GENMASK(3, 2)
#define CR0_ATSCHK		BIT(4)
#define CR1			0x28
#define CR1_WRITE_BACK		0xd75
#define CR2			0x2c
#define CR2_RECINVSID_PTM	GENMASK(2, 1)
#define GBPA			0x44
#define GBPA_ABORT		BIT(20)
#define GBPA_UPDATE		BIT(31)
#define IRQ_CTRL		0x50
#define IRQ_CTRL_EVENTS		BIT(2)
#define GERROR			0x60
#define GERRORN			0x64
#define STRTAB_BASE		0x80
#define STRTAB_BASE_CFG		0x88
#define STRTAB_TWO_LEVELS	(BIT(16) | SPLIT << 6)
#define CMDQ_BASE		0x90
#define CMDQ_PROD		0x98
#define CMDQ_CONS		0x9c
#define EVTQ_BASE		0xa0
#define EVTQ_IRQ_CFG0		0xb0
#define EVTQ_PROD		0x100a8
#define EVTQ_CONS		0x100ac
#define QUEUE_OVERFLOW		BIT(31)

#define CFGI_STE		0x03
#define CFGI_ALL		0x04
#define TLBI_NH_VA		0x12
#define TLBI_EL2_ALL		0x20
#define TLBI_NSNH_ALL		0x30
#define SYNC			0x46
#define TLBI_LEAF		1
#define ASID_SHIFT		48

#define STE_TRANSLATES		0xb		/* valid, with stage 1 alone */
#define STE_CONTEXT		GENMASK(51, 6)
#define STE_WRITE_BACK		(0xd4 | BIT(44))
#define STE_NO_STALLS		BIT(27)
/* 4 KiB pages, write-back walks, no TTB1; valid, 64-bit, and aborting and recording faults. */
#define CD_FIXED		((64 - HILPS_IOVA_BITS) | 0x3500 | GENMASK(31, 30) | BIT(41) | \
				 GENMASK(47, 45))
#define CD_MAIR			0x0444ff	/* indexed by the flags of HILPS_DMA_MAP */

#define SPLIT			6		/* a frame of streams */
#define FLAT_BITS		9
#define CMDQ_BITS		6
#define EVTQ_BITS		5

struct stream {
	u64 words[8];
};

/* The guard's memory. */
struct smmu {
	union {
		struct stream flat[BIT(FLAT_BITS)];
		u64 spans[BIT(HILPS_STREAM_BITS - SPLIT)];
	};
	u64 commands[BIT(CMDQ_BITS)][2];
	u64 events[BIT(EVTQ_BITS)][HILPS_COMMAND_WORDS];
	u32 produced;
};

_Static_assert(sizeof(struct smmu) <= HILPS_GUARD_MEMORY, "the loader gives no more");
_Static_assert(BIT(CMDQ_BITS) > HILPS_MAX_DMA_PAGES, "the queue is empty between calls");

bool check_smmu(const struct hilps_guard *guard, u64 offset, u64 value, unsigned int size)
{
	return false;
}

/* If it does not answer within a second, no frame can be called safe any more. */
static void await(const struct hilps_guard *smmu, u64 offset, u32 mask, u32 value)
{
	u64 start = 0;

	while ((read32(smmu, offset) & mask) != value) {
		start = start ?: hw_counter();
		if (hw_counter() - start > boot.counter_hz)
			hw_stop(0);
	}
}

/* The register after it acknowledges. */
static void set_control(const struct hilps_guard *smmu, u64 offset, u32 value)
{
	write32(smmu, offset, value);
	await(smmu, offset + sizeof(u32), ~0U, value);
}

static void queue(const struct hilps_guard *smmu, u64 first, u64 second)
{
	struct smmu *own = window(smmu->memory);
	u64 *command = own->commands[own->produced % BIT(CMDQ_BITS)];

	command[0] = first;
	command[1] = second;
	own->produced = (own->produced + 1) & GENMASK(CMDQ_BITS, 0);
}

/* On return, so has every access that began under what was invalidated. */
static void complete(const struct hilps_guard *smmu)
{
	const struct smmu *own = window(smmu->memory);

	queue(smmu, SYNC, 0);
	write32(smmu, CMDQ_PROD, own->produced);
	await(smmu, CMDQ_CONS, GENMASK(CMDQ_BITS, 0), own->produced);
}

void smmu_forget(const struct domain *domain, u64 iova, u64 pages)
{
	for (; pages--; iova += PAGE_SIZE)
		queue(domain->smmu, TLBI_NH_VA | domain->number << ASID_SHIFT, iova | TLBI_LEAF);
	complete(domain->smmu);
}

void smmu_forget_all(const struct hilps_guard *smmu)
{
	queue(smmu, TLBI_NSNH_ALL, 0);
	complete(smmu);
}

static u64 stream_bits(const struct hilps_guard *smmu)
{
	u64 bits = field(read32(smmu, IDR1), 5, 0);

	return bits < HILPS_STREAM_BITS ? bits : HILPS_STREAM_BITS;
}

/* The stream table stays as it is, for a resume. At first it blocks every stream. */
void smmu_start(const struct hilps_guard *smmu)
{
	const u64 features = read32(smmu, IDR0), bits = stream_bits(smmu);
	const u32 control = CR0_QUEUES | (features & IDR0_ATS ? CR0_ATSCHK : 0);
	struct smmu *own = window(smmu->memory);

	await(smmu, GBPA, GBPA_UPDATE, 0);
	write32(smmu, GBPA, GBPA_UPDATE | GBPA_ABORT);
	await(smmu, GBPA, GBPA_UPDATE, 0);
	set_control(smmu, CR0, 0);
	set_control(smmu, IRQ_CTRL, 0);
	if (features & IDR0_MSI)
		write64(smmu, EVTQ_IRQ_CFG0, 0);

	write32(smmu, CR1, CR1_WRITE_BACK);
	write32(smmu, CR2, CR2_RECINVSID_PTM);
	write64(smmu, STRTAB_BASE, smmu->memory);
	write32(smmu, STRTAB_BASE_CFG, bits | (bits > FLAT_BITS ? STRTAB_TWO_LEVELS : 0));
	write64(smmu, CMDQ_BASE, address_of(own->commands) | CMDQ_BITS);
	write64(smmu, EVTQ_BASE, address_of(own->events) | EVTQ_BITS);
	own->produced = 0;
	write32(smmu, CMDQ_PROD, 0);
	write32(smmu, CMDQ_CONS, 0);
	write32(smmu, EVTQ_PROD, 0);
	write32(smmu, EVTQ_CONS, 0);
	write32(smmu, GERRORN, read32(smmu, GERROR));
	set_control(smmu, CR0, control);

	queue(smmu, CFGI_ALL, 31);
	if (features & IDR0_HYP)
		queue(smmu, TLBI_EL2_ALL, 0);
	smmu_forget_all(smmu);
	set_control(smmu, IRQ_CTRL, IRQ_CTRL_EVENTS);
	set_control(smmu, CR0, control | CR0_ENABLE);
}

bool smmu_is_on(const struct hilps_guard *smmu)
{
	return read32(smmu, CR0) & CR0_ENABLE;
}

u64 smmu_max_domains(const struct hilps_guard *smmu)
{
	return read32(smmu, IDR0) & IDR0_ASID16 ? HILPS_MAX_DOMAINS : 256;
}

void smmu_describe(struct domain *domain)
{
	u64 output_size = field(read32(domain->smmu, IDR5), 2, 0), largest = 5;

	domain->context[1] = address_of(domain->root);
	domain->context[3] = CD_MAIR;
	domain->context[0] = CD_FIXED | (output_size < largest ? output_size : largest) << 32 |
			     domain->number << ASID_SHIFT;
}

/* NULL if it has no frame yet. */
static struct stream *stream_find(const struct hilps_guard *smmu, u64 number)
{
	struct smmu *own = window(smmu->memory);
	u64 span = own->spans[number >> SPLIT];

	if (stream_bits(smmu) <= FLAT_BITS)
		return &own->flat[number];
	return span ? (struct stream *)window(span & DESC_ADDRESS) + number % BIT(SPLIT) : NULL;
}

static bool check_stream(const struct hilps_guard *smmu, u64 number)
{
	return !refuse_if(HILPS_RULE_CALL, number >> stream_bits(smmu));
}

u64 smmu_grow(const struct hilps_guard *smmu, u64 number, phys_t pa)
{
	struct smmu *own = window(smmu->memory);

	if (!check_stream(smmu, number) || stream_find(smmu, number))
		return HILPS_DMA_UNUSED;
	WRITE_ONCE(own->spans[number >> SPLIT], pa | (SPLIT + 1));
	return 0;
}

/* Only the first word makes an entry valid, and that changes in one piece. */
static void set_stream(const struct hilps_guard *smmu, u64 number, struct stream *stream, u64 word)
{
	WRITE_ONCE(stream->words[0], word);
	queue(smmu, CFGI_STE | number << 32, 0);
	complete(smmu);
}

/* To no domain, which blocks it. */
u64 smmu_attach(const struct hilps_guard *smmu, u64 number, struct domain *domain)
{
	struct stream *stream = check_stream(smmu, number) ? stream_find(smmu, number) : NULL;
	u64 old = stream ? stream->words[0] : 0;

	if (!stream)
		return domain ? HILPS_DMA_NEEDS_FRAME : 0;

	stream->words[1] = STE_WRITE_BACK | (read32(smmu, IDR0) & IDR0_STALL_MODEL ? 0 :
									    STE_NO_STALLS);
	set_stream(smmu, number, stream, 0);
	if (old)
		((struct domain *)window(old & STE_CONTEXT & PAGE_MASK))->streams--;
	if (domain) {
		domain->streams++;
		set_stream(smmu, number, stream, address_of(domain->context) | STE_TRANSLATES);
	}
	return 0;
}

bool smmu_read_event(const struct hilps_guard *smmu, u64 *event)
{
	const struct smmu *own = window(smmu->memory);
	const u32 produced = read32(smmu, EVTQ_PROD), consumed = read32(smmu, EVTQ_CONS);
	const u32 mask = GENMASK(EVTQ_BITS, 0);

	if (!((produced ^ consumed) & mask))
		return false;
	for (int i = 0; i < HILPS_COMMAND_WORDS; i++)
		event[i] = READ_ONCE(own->events[consumed % BIT(EVTQ_BITS)][i]);
	write32(smmu, EVTQ_CONS, ((consumed + 1) & mask) | (produced & QUEUE_OVERFLOW));
	return true;
}
