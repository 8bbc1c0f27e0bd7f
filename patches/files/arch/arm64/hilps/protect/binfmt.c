// SPDX-License-Identifier: GPL-2.0-only
/* Execute a container. Its own start-up code loads the program from it. */
#include "protect.h"

#include <linux/binfmts.h>
#include <linux/crc32.h>
#include <linux/elf.h>
#include <linux/elf-randomize.h>
#include <linux/fs.h>
#include <linux/mman.h>
#include <linux/personality.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#define MAX_STACK	SZ_256M

static_assert(sizeof(struct hilps_container) <= BINPRM_BUF_SIZE);

static struct linux_binfmt format;

static int reject(struct linux_binprm *bprm, int error, const char *cause)
{
	pr_err_ratelimited("cannot start %pD: %s\n", bprm->file, cause);
	return error;
}

static int read_at(struct file *file, void *to, size_t size, loff_t position)
{
	ssize_t done = kernel_read(file, to, size, &position);

	return done == size ? 0 : done < 0 ? done : -EIO;
}

/* The inner domain would only find a changed page once the program came to use it. */
static int check_sum(struct linux_binprm *bprm, const struct hilps_container *header)
{
	void *buffer = kmalloc(SZ_16K, GFP_KERNEL);
	u64 size = hilps_container_size(header);
	int error = buffer ? 0 : -ENOMEM;
	u32 crc = ~0;

	for (u64 at = sizeof(*header); at < size && !error; at += SZ_16K) {
		size_t part = min_t(u64, SZ_16K, size - at);

		error = fatal_signal_pending(current) ? -EINTR :
			read_at(bprm->file, buffer, part, at);
		if (!error)
			crc = crc32_le(crc, buffer, part);
		cond_resched();
	}
	kfree(buffer);
	if (error)
		return error;
	return ~crc == header->crc ? 0 : reject(bprm, -EBADMSG, "its contents have been changed");
}

static struct hilps_image *read_image(struct linux_binprm *bprm,
				      const struct hilps_container *header)
{
	loff_t size = i_size_read(file_inode(bprm->file));
	struct hilps_image *image;
	int error;

	if (size < hilps_container_size(header))
		return ERR_PTR(reject(bprm, -EBADMSG, "it is truncated"));
	if (size > hilps_container_size(header))
		return ERR_PTR(reject(bprm, -EBADMSG, "something has been appended to it"));
	error = check_sum(bprm, header);
	if (error)
		return ERR_PTR(error);

	image = kvmalloc(struct_size(image, tags, header->pages), GFP_KERNEL_ACCOUNT);
	if (!image)
		return ERR_PTR(-ENOMEM);
	kref_init(&image->kref);
	image->pages = header->pages;
	error = read_at(bprm->file, image->tags, flex_array_size(image, tags, image->pages),
			hilps_container_tags(header));
	if (error)
		hilps_image_put(image);
	return error ? ERR_PTR(error) : image;
}

static int explain(struct linux_binprm *bprm, enum hilps_verdict verdict)
{
	switch (verdict) {
	case HILPS_CONTAINER_MALFORMED:
		return reject(bprm, -EBADMSG, "its header is damaged");
	case HILPS_CONTAINER_TOO_NEW:
		return reject(bprm, -EOPNOTSUPP, "it has a format that this release does not know");
	case HILPS_CONTAINER_OTHER_DEVICE:
		return reject(bprm, -ENOKEY, "it is for another device key");
	case HILPS_CONTAINER_FORGED:
		return reject(bprm, -EKEYREJECTED, "its signature is wrong");
	default:
		return -ENOMEM;
	}
}

static struct hilps_space *open_space(struct linux_binprm *bprm,
				      const struct hilps_container *header)
{
	struct hilps_image *image;
	struct hilps_space *space;
	u64 outcome;

	if (hilps_mode != HILPS_MODE_ENFORCE)
		return ERR_PTR(reject(bprm, -ENOKEY, "only enforce mode has the device key"));
	if (header->version > HILPS_CONTAINER_VERSION)
		return ERR_PTR(explain(bprm, HILPS_CONTAINER_TOO_NEW));
	image = read_image(bprm, header);
	if (IS_ERR(image))
		return ERR_CAST(image);

	static_branch_enable(&hilps_protecting);
	do {
		guard(irqsave)();
		memcpy(hilps_args(), header, sizeof(*header));
		outcome = protect_call(HILPS_OPEN, 0, 0, 0);
	} while (hilps_must_repeat(outcome));

	if (HILPS_OUTCOME(outcome) == HILPS_DONE) {
		space = hilps_space_new(HILPS_VALUE(outcome), image);
	} else {
		space = ERR_PTR(explain(bprm, HILPS_NUMBER(outcome)));
		hilps_take_spare_frames();
	}
	hilps_image_put(image);
	return space;
}

/* For /proc. The strings stay where exec has put them, and the program works on a copy. */
static void find_environment(struct linux_binprm *bprm, struct mm_struct *mm)
{
	unsigned long at = bprm->p;
	char buffer[128];

	for (int left = bprm->argc; left;) {
		int size = access_remote_vm(mm, at, buffer, sizeof(buffer), 0), i;

		if (size <= 0)
			break;
		for (i = 0; i < size && left; i++)
			left -= !buffer[i];
		at += i;
	}
	mm->arg_end = at;
	mm->env_start = at;
	mm->env_end = bprm->exec;
}

/* The inner domain takes all of the stack as mapped, so nothing else may be put there. */
static int lay_out_stack(struct linux_binprm *bprm, struct hilps_start_layout *layout)
{
	unsigned long size = min_t(unsigned long, bprm->rlim_stack.rlim_cur, MAX_STACK) & PAGE_MASK;
	struct hilps_start_registers *start = &layout->registers;
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;
	int error = setup_arg_pages(bprm, randomize_stack_top(STACK_TOP), EXSTACK_DISABLE_X);

	if (error)
		return error;
	find_environment(bprm, mm);

	mmap_write_lock(mm);
	vma = vma_lookup(mm, bprm->p);
	start->area = bprm->p & PAGE_MASK;
	start->area_size = vma->vm_end - start->area;
	start->strings = offset_in_page(bprm->p);
	layout->stack = vma->vm_end - size;
	error = size > start->area_size ? expand_stack_locked(vma, layout->stack) : -E2BIG;
	mmap_write_unlock(mm);
	return error;
}

static int lay_out(struct linux_binprm *bprm, u32 pages, struct hilps_start_layout *layout)
{
	struct mm_struct *mm = current->mm;
	int error = lay_out_stack(bprm, layout);

	if (error)
		return error;
	layout->image = vm_mmap(bprm->file, 0, (u64)pages * PAGE_SIZE, PROT_READ, MAP_PRIVATE,
				HILPS_CONTAINER_PAGE);
	if (IS_ERR_VALUE(layout->image))
		return layout->image;

	mm->brk = PAGE_ALIGN(ELF_ET_DYN_BASE);
	if (current->flags & PF_RANDOMIZE)
		mm->brk = arch_randomize_brk(mm);
	mm->start_brk = mm->brk;
	layout->brk = mm->brk;
	layout->registers.argc = bprm->argc;
	layout->registers.envc = bprm->envc;
	layout->registers.hwcap = ELF_HWCAP;
	layout->registers.secure = bprm->secureexec;
	return 0;
}

static int start(struct linux_binprm *bprm, struct hilps_space *space)
{
	struct hilps_start_layout layout = {};
	int error = begin_new_exec(bprm);
	u64 outcome;

	if (error)
		return error;
	hilps_thread_end(&current->thread.hilps);
	SET_PERSONALITY(NULL);
	if (!(current->personality & ADDR_NO_RANDOMIZE) && randomize_va_space)
		current->flags |= PF_RANDOMIZE;
	setup_new_exec(bprm);
	set_binfmt(&format);

	error = lay_out(bprm, space->image->pages, &layout);
	if (error)
		return error;
	do {
		guard(irqsave)();
		memcpy(hilps_args(), &layout, sizeof(layout));
		outcome = protect_call(HILPS_START, space->handle, 0, 0);
	} while (hilps_must_repeat(outcome));
	if (HILPS_OUTCOME(outcome) != HILPS_DONE)
		return -ENOMEM;

	kref_get(&space->kref);
	current->thread.hilps = hilps_thread_new(HILPS_VALUE(outcome), space);
	finalize_exec(bprm);
	start_thread(current_pt_regs(), 0, 0);
	set_thread_flag(TIF_NOTIFY_RESUME);
	return 0;
}

static int load(struct linux_binprm *bprm)
{
	struct hilps_container header;
	struct hilps_space *space;
	int error;

	memcpy(&header, bprm->buf, sizeof(header));
	if (memcmp(header.magic, HILPS_CONTAINER_MAGIC, sizeof(header.magic)))
		return -ENOEXEC;
	/* A tracer has changed the call. */
	if (current->thread.hilps && current->thread.hilps->prepared)
		return -EPERM;

	space = open_space(bprm, &header);
	if (IS_ERR(space))
		return PTR_ERR(space);
	error = hilps_space_attach(space, bprm->mm) ?: start(bprm, space);
	hilps_space_put(space);
	return error;
}

static struct linux_binfmt format = { .load_binary = load };

/*
 * Cores are dumped as ELF, whose function is static. Ours is the last format, so the list's
 * head comes next. On that list, the native ELF comes before the 32-bit one.
 */
static void __init borrow_core_dump(void)
{
#ifdef CONFIG_COREDUMP
	struct linux_binfmt *other;

	list_for_each_entry(other, format.lh.next, lh) {
		if (other->core_dump) {
			format.core_dump = other->core_dump;
			format.min_coredump = other->min_coredump;
			break;
		}
	}
#endif
}

static int __init register_format(void)
{
	register_binfmt(&format);
	borrow_core_dump();
	return 0;
}
late_initcall(register_format);
