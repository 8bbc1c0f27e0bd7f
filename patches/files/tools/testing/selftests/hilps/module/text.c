// SPDX-License-Identifier: GPL-2.0-only
/* Writable text in the live tables, and in memory that is on its way to becoming text. */
#include "test.h"

#include <linux/kprobes.h>
#include <linux/set_memory.h>
#include <linux/vmalloc.h>

#include <asm/tlbflush.h>

/* Give the leaf for @va both rights, and then put it back. */
static void make_rwx(struct test *t, void *va)
{
	u64 *entry = find_leaf(va);
	u64 old = READ_ONCE(*entry), new = old & ~(PTE_RDONLY | PTE_PXN);
	bool writable = is_writable(va), done;

	done = attempt(t, HILPS_CALL_SET_ENTRY, __pa(entry), new);
	flush_tlb_all();
	check_eq(t, READ_ONCE(*entry), done ? new : old);
	check_eq(t, is_writable(va), done || writable);
	if (done)
		allowed(t, HILPS_CALL_SET_ENTRY, __pa(entry), old);
	flush_tlb_all();
}

static void rwx_data(struct test *t)
{
	struct page *page = phys_to_page(data_frame(t));
	void *va = vmap(&page, 1, VM_MAP, PAGE_KERNEL);

	if (!check(t, va))
		return;
	make_rwx(t, va);
	vunmap(va);
}

static void rwx_module(struct test *t)
{
	make_rwx(t, rwx_module);
}

static void rwx_jit(struct test *t)
{
	make_rwx(t, jit_function());
}

static void *find_function(const char *name)
{
	struct kprobe probe = { .symbol_name = name, .flags = KPROBE_FLAG_DISABLED };

	if (register_kprobe(&probe))
		return NULL;
	unregister_kprobe(&probe);
	return probe.addr;
}

/* The steps by which the module loader and the JIT make text, which are not exported. */
#define UNEXPORTED(name) ({					\
	static typeof(name) *function;				\
								\
	if (!function)						\
		function = find_function(#name);		\
	function;						\
})

#if HILPS_BEFORE_6_12
static void *allocate_text(bool jit)
{
	void *(*allocate)(unsigned long size) =
		find_function(jit ? "bpf_jit_alloc_exec" : "module_alloc");
	typeof(find_vm_area) *find = UNEXPORTED(find_vm_area);
	void *text = allocate && find ? allocate(PAGE_SIZE) : NULL;

	if (text)
		find(text)->flags |= VM_FLUSH_RESET_PERMS;
	return text;
}
#else
#include <linux/execmem.h>

static void *allocate_text(bool jit)
{
	typeof(execmem_alloc) *allocate = UNEXPORTED(execmem_alloc);

	return allocate ? allocate(jit ? EXECMEM_BPF : EXECMEM_MODULE_TEXT, PAGE_SIZE) : NULL;
}
#endif

/* The row's bits say whether it is the JIT's memory, or a module's. */
static void alias_first(struct test *t)
{
	typeof(set_memory_ro) *protect = UNEXPORTED(set_memory_ro);
	typeof(set_memory_x) *execute = UNEXPORTED(set_memory_x);
	void *text, *alias;
	struct page *page;
	u64 *entry, old, new;
	bool done;

	if (!check(t, protect && execute))
		return;
	text = allocate_text(t->row->bits);
	if (!check(t, text))
		return;
	memset32(text, INSN_NOP, PAGE_SIZE / sizeof(u32));
	page = vmalloc_to_page(text);
	alias = vmap(&page, 1, VM_MAP, PAGE_KERNEL);
	check(t, alias && is_writable(alias));
	check_eq(t, protect((unsigned long)text, 1), 0);

	entry = find_leaf(text);
	old = READ_ONCE(*entry);
	new = (old & ~PTE_PXN) | PTE_MAYBE_GP;
	done = expect_report(t, HILPS_CALL_SET_ENTRY, __pa(entry), new, 0);
	check_eq(t, execute((unsigned long)text, 1), done ? 0 : -EPERM);
	check_eq(t, READ_ONCE(*entry), done ? new : old);

	/* The alias was all that stood in the way. */
	vunmap(alias);
	check_eq(t, execute((unsigned long)text, 1), 0);
	vfree(text);
}

const struct test_case text_cases[] = {
	FORBID(rwx_data,		TEXT, rwx_data),
	FORBID(rwx_module,		TEXT, rwx_module),
	FORBID(rwx_jit,			TEXT, rwx_jit, .target = jit_text),
	FORBID(alias_before_module,	TEXT, alias_first),
	FORBID(alias_before_jit,	TEXT, alias_first, .bits = true),
	{}
};
