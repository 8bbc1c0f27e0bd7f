/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks of <linux/hilps_list.h>. Their callers hold a spinlock, and so stay on one CPU. */
#ifndef __ASM_HILPS_LIST_H
#define __ASM_HILPS_LIST_H

#include <linux/mm.h>
#include <linux/percpu.h>

#include <asm/hilps_call.h>

/* The words are in the argument page, and never used from an interrupt. */
struct hilps_list {
	u64 *next;
	u64 *start;
	pte_t *child;		/* any entry of the table that a fork fills */
	bool mapping;
};

DECLARE_PER_CPU(struct hilps_list, hilps_list);

typedef void hilps_list_send_t(struct hilps_list *list);

hilps_list_send_t hilps_list_send_clear, hilps_list_send_fork, hilps_list_send_map;

/* Take in the words that have been written, up to @next. */
static __always_inline void __hilps_list_grow(struct hilps_list *list, u64 *next,
					      hilps_list_send_t *send, unsigned int max_words)
{
	list->next = next;
	if (unlikely(next == list->start + max_words))
		send(list);
}

static __always_inline void __hilps_list_add(hilps_list_send_t *send, unsigned int max,
					     pte_t *ptep)
{
	struct hilps_list *list = this_cpu_ptr(&hilps_list);
	u64 *next = list->next;

	*next++ = (u64)ptep;
	__hilps_list_grow(list, next, send, max);
}

static __always_inline void __hilps_list_end(hilps_list_send_t *send)
{
	struct hilps_list *list = this_cpu_ptr(&hilps_list);

	if (list->next != list->start)
		send(list);
}

/* Contiguous PTEs are broken up and joined by code that reads their neighbours. */
static __always_inline bool __hilps_is_plain(pte_t pte, unsigned int nr)
{
	return nr == 1 && (pte_val(pte) & (PTE_VALID | PTE_CONT | PTE_UFFD_WP)) == PTE_VALID;
}

/* For a caller that needs no fresher dirty bit than the one in @pte. */
static __always_inline bool hilps_list_clear_pte(pte_t *ptep, pte_t pte, unsigned int nr)
{
	if (!__hilps_is_plain(pte, nr))
		return false;
	__hilps_list_add(hilps_list_send_clear, HILPS_MAX_LIST, ptep);
	return true;
}

/* For one that does. The hardware can only dirty a page that is clean and writable. */
static __always_inline bool hilps_list_clear_file_pte(pte_t *ptep, pte_t pte, unsigned int nr)
{
	return !(pte_write(pte) && pte_rdonly(pte)) && hilps_list_clear_pte(ptep, pte, nr);
}

static __always_inline void hilps_list_end_clear(void)
{
	__hilps_list_end(hilps_list_send_clear);
}

static __always_inline void hilps_list_begin_fork(pte_t *child)
{
	this_cpu_ptr(&hilps_list)->child = child;
}

/* Write-protect the parent's entry, and give the child an old copy. */
static __always_inline bool hilps_list_fork_pte(struct vm_area_struct *vma, pte_t *ptep, pte_t pte,
						unsigned int nr)
{
	if (!is_cow_mapping(vma->vm_flags) || !__hilps_is_plain(pte, nr))
		return false;
	__hilps_list_add(hilps_list_send_fork, HILPS_MAX_FORKS, ptep);
	return true;
}

static __always_inline void hilps_list_end_fork(void)
{
	__hilps_list_end(hilps_list_send_fork);
}

static __always_inline void hilps_list_begin_map(void)
{
	this_cpu_ptr(&hilps_list)->mapping = true;
}

/* For an empty entry. */
static __always_inline bool hilps_list_map_pte(pte_t *ptep, pte_t pte, unsigned int nr)
{
	struct hilps_list *list = this_cpu_ptr(&hilps_list);
	u64 *next;

	if (!list->mapping || !__hilps_is_plain(pte, nr))
		return false;

	__sync_cache_and_tags(pte, 1);
	next = list->next;
	*next++ = (u64)ptep;
	*next++ = pte_val(pte);
	__hilps_list_grow(list, next, hilps_list_send_map, 2 * HILPS_MAX_STORES);
	return true;
}

static __always_inline void hilps_list_end_map(void)
{
	this_cpu_ptr(&hilps_list)->mapping = false;
	__hilps_list_end(hilps_list_send_map);
}

#endif /* __ASM_HILPS_LIST_H */
