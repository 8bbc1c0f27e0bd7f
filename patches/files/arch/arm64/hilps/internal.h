/* SPDX-License-Identifier: GPL-2.0-only */
/* What the kernel's side of Hilps shares among its own files. */
#ifndef __HILPS_INTERNAL_H
#define __HILPS_INTERNAL_H

#undef pr_fmt
#define pr_fmt(fmt) "hilps: " fmt

#include <linux/gfp.h>
#include <linux/ioport.h>
#include <linux/pgtable.h>
#include <linux/printk.h>

#include <asm/hilps.h>
#include <asm/hilps_call.h>
#include <asm/hilps_compat.h>

#include "inner-domain/include/hilps/boot.h"

/* blob.S */
extern const u8 hilps_blob[], hilps_blob_end[];

/* Code that lock-down wipes, and that may therefore hold any instruction. */
#define __boot_text	noinline __section(".boot.text")
extern char __boot_text_start[];

/* calls.S */
void hilps_early_firmware_call(u64 *regs, u64 conduit);

/* console.c */
phys_addr_t hilps_probe_console(u64 *width);
void hilps_early_print(const char *text);

/* cpus.c */
void hilps_probe_cpus(void);
void hilps_load_el2_page(phys_addr_t page, phys_addr_t cpu_entry);
void hilps_seal_hyp_stub(phys_addr_t page);

/* dma/. The first returns the inner memory that it needs. */
#ifdef CONFIG_HILPS_DMA
size_t hilps_describe_dma(void);
void hilps_survey_dma(void);
const char *hilps_dma_coverage(void);
#else
#define hilps_describe_dma()	0
#define hilps_survey_dma()	((void)0)
#define hilps_dma_coverage()	"not covered, since CONFIG_HILPS_DMA is off"
#endif

/* el2.S */
extern const char hilps_el2_page[], hilps_el2_entry[], hilps_el2_data[];

/* entry.S */
#define HILPS_VECTOR_STUB_SIZE	16
extern char hilps_vector_stubs[], hilps_cpu_start[], hilps_cpu_resume[];
void hilps_enter_blob(phys_addr_t entry);

/* firmware.c */
extern u64 hilps_conduit;
void hilps_probe_firmware(void);
asmlinkage void hilps_firmware_call(u64 *regs, u64 conduit, unsigned long caller);

/* image_tables.c */
pgd_t *hilps_copy_image_tables(void);

/* loader.c */
extern struct resource hilps_inner_resource;
u64 *hilps_args_of(unsigned int cpu);

/* memory_map.c */
extern struct hilps_boot hilps_boot;
void hilps_add_device(phys_addr_t start, u64 size);
void hilps_probe_memory_map(void);

/* options.c */
extern enum hilps_mode hilps_mode;
extern bool hilps_flush_on_exit;
const char *hilps_mode_name(void);
const char *hilps_switch_name(void);
bool hilps_parse_range(const char *option, char *text, u64 *start, u64 *size);

/* pgtable.c */
void hilps_route_stores(void);

/* pool.c */
extern atomic64_t hilps_pool_events[HILPS_NR_EVENTS];
/*
 * How many of a user table's entries are not zero, so that an empty one can be reused
 * unread. A ptdesc has no spare field, but nothing uses the top half of pt_index.
 */
static inline u32 *hilps_table_fill(struct page *page)
{
	return (u32 *)&page_ptdesc(page)->pt_index + 1;
}

static inline void hilps_table_filled(struct page *page, int entries)
{
	/* A lost update is harmless, unless Linux also leaves an entry behind. */
	data_race(*hilps_table_fill(page) += entries);
}

struct page *hilps_table_alloc(enum hilps_role role, gfp_t gfp);
void hilps_table_free(struct page *page, enum hilps_role role);

/* registers.c */
u64 hilps_boot_tcr(void);
u64 hilps_local_tcr_features(void);

/* report.c */
extern const char *const hilps_stat_names[HILPS_NR_STATS];

/* watch/rings.c: returns the inner memory that the service needs. */
size_t hilps_describe_watch(void);

#endif /* __HILPS_INTERNAL_H */
