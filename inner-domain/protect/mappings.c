// SPDX-License-Identifier: GPL-2.0-only
/*
 * The calls that change a process's mappings. The kernel chooses their addresses, but
 * one that is in use is refused.
 */
#include "thread.h"

enum { MMAP_ADDRESS, MMAP_SIZE, MMAP_PROT, MMAP_FLAGS };
enum { REMAP_FROM, REMAP_OLD_SIZE, REMAP_NEW_SIZE, REMAP_FLAGS, REMAP_TO };

/* What the kernel has written, or can write, must never run. */
#define MAY_EXECUTE	(BIT(REGION_ZEROES) | BIT(REGION_IMAGE))

static void begin_sweep(struct space *space, visitor *visit, u64 start, u64 size, u64 distance)
{
	space->sweep = (struct sweep){ visit, start, start + size, distance };
}

static u64 unmap(struct thread *thread, u64 start, u64 size)
{
	if (!is_user_range(start, size))
		return fail(thread, EINVAL);
	regions_set(thread->space, (struct region){ start, start + size });
	begin_sweep(thread->space, page_drop, start, size, 0);
	return HILPS_DONE;
}

static enum region_kind mmap_kind(u64 flags)
{
	if ((flags & MAP_TYPE) != MAP_PRIVATE)
		return REGION_SHARED;
	return flags & MAP_ANONYMOUS ? REGION_ZEROES : REGION_FILE;
}

u64 prepare_mmap(struct thread *thread)
{
	const u64 *args = thread->args, flags = args[MMAP_FLAGS];

	if ((args[MMAP_PROT] & ~PROT_ALL) || (flags & (MAP_GROWSDOWN | MAP_HUGETLB)) ||
	    ((flags & MAP_TYPE) != MAP_PRIVATE && !(flags & MAP_SHARED)))
		return fail(thread, EINVAL);
	if ((args[MMAP_PROT] & PROT_EXEC) && !(BIT(mmap_kind(flags)) & MAY_EXECUTE))
		return fail(thread, EACCES);
	/* Only glibc's loader says this. A library's relocations are as good as code. */
	if ((flags & (MAP_DENYWRITE | MAP_ANONYMOUS)) == MAP_DENYWRITE)
		return fail(thread, EACCES);
	if (regions_are_full(thread->space))
		return fail(thread, ENOMEM);
	if ((flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != MAP_FIXED)
		return HILPS_DONE;
	return unmap(thread, args[MMAP_ADDRESS], page_align(args[MMAP_SIZE]));
}

u64 finish_mmap(struct thread *thread, u64 result)
{
	const u64 *args = thread->args, size = page_align(args[MMAP_SIZE]);
	bool fixed = args[MMAP_FLAGS] & (MAP_FIXED | MAP_FIXED_NOREPLACE);

	if (is_error(result))
		return result;
	if (refuse_if(HILPS_RULE_RESULT, !regions_are_free(thread->space, result, size) ||
		      (fixed && result != args[MMAP_ADDRESS])))
		return -ENOMEM;

	regions_set(thread->space, (struct region){
		result, result + size, 0, mmap_kind(args[MMAP_FLAGS]), args[MMAP_PROT]
	});
	return result;
}

/* With no room for more regions, it may still take away the start of one. */
u64 prepare_munmap(struct thread *thread)
{
	const struct region *region = region_at(thread->space, thread->args[0]);
	u64 start = thread->args[0], size = page_align(thread->args[1]);

	if (regions_are_full(thread->space) && region && region->start < start &&
	    region->end > start + size)
		return fail(thread, ENOMEM);
	return unmap(thread, start, size);
}

/* The pages have gone, whatever the kernel says. */
u64 finish_munmap(struct thread *thread, u64 result)
{
	return 0;
}

/* MADV_DONTNEED. The pages start afresh. */
u64 prepare_discard(struct thread *thread)
{
	u64 start = thread->args[0], size = page_align(thread->args[1]);

	if (!is_user_range(start, size))
		return answer(thread, size || start % PAGE_SIZE ? -EINVAL : 0);
	begin_sweep(thread->space, page_drop, start, size, 0);
	return HILPS_DONE;
}

u64 prepare_mprotect(struct thread *thread)
{
	u64 start = thread->args[0], size = page_align(thread->args[1]), prot = thread->args[2];
	u32 kinds;

	if (start % PAGE_SIZE || (prot & ~PROT_ALL))
		return fail(thread, EINVAL);
	if (!thread->args[1])
		return answer(thread, 0);
	if (!is_user_range(start, size) || regions_are_full(thread->space) ||
	    !regions_cover(thread->space, start, start + size, &kinds))
		return fail(thread, ENOMEM);
	return (prot & PROT_EXEC) && (kinds & ~MAY_EXECUTE) ? fail(thread, EACCES) : HILPS_DONE;
}

/* The pages get their new rights as they come back. */
u64 finish_mprotect(struct thread *thread, u64 result)
{
	u64 start = thread->args[0], size = page_align(thread->args[1]);

	if (is_error(result))
		return result;
	regions_protect(thread->space, start, start + size, thread->args[2]);
	begin_sweep(thread->space, page_evict, start, size, 0);
	return 0;
}

u64 prepare_brk(struct thread *thread)
{
	struct inheritance *own = &thread->space->own;
	u64 brk = thread->args[0], top = page_align(own->brk);

	if (brk < own->heap || brk >= user_limit() || regions_are_full(thread->space))
		return answer(thread, own->brk);
	if (brk < own->brk)
		own->brk = brk;
	return page_align(brk) < top ? unmap(thread, page_align(brk), top - page_align(brk)) :
				       HILPS_DONE;
}

u64 finish_brk(struct thread *thread, u64 result)
{
	struct space *space = thread->space;
	u64 top = page_align(space->own.brk), more = page_align(result) - top;

	if (result == space->own.brk ||
	    refuse_if(HILPS_RULE_RESULT, result != thread->args[0] ||
		      (more && !regions_are_free(space, top, more))))
		return space->own.brk;

	if (more)
		regions_set(space, (struct region){
			top, top + more, 0, REGION_ZEROES, PROT_READ | PROT_WRITE
		});
	space->own.brk = result;
	return result;
}

u64 enter_mremap(struct thread *thread)
{
	if (thread->args[REMAP_FLAGS] & MREMAP_FIXED)
		thread->args[REMAP_TO] = thread->context.regs.x[REMAP_TO];
	return HILPS_DONE;
}

u64 prepare_mremap(struct thread *thread)
{
	const u64 *args = thread->args, from = args[REMAP_FROM], flags = args[REMAP_FLAGS];
	u64 old = page_align(args[REMAP_OLD_SIZE]), new = page_align(args[REMAP_NEW_SIZE]);
	const struct region *region = region_at(thread->space, from);

	if ((flags & ~(MREMAP_MAYMOVE | MREMAP_FIXED)) || flags == MREMAP_FIXED ||
	    !is_user_range(from, old) || !new)
		return fail(thread, EINVAL);
	if (!region || region->end < from + old)
		return fail(thread, EFAULT);
	if (regions_are_full(thread->space))
		return fail(thread, ENOMEM);

	if (!(flags & MREMAP_FIXED))
		return new < old ? unmap(thread, from + new, old - new) : HILPS_DONE;
	/* That would take two sweeps. */
	if (new < old ||
	    range_overlaps(&(struct hilps_range){ from, from + old }, args[REMAP_TO], new))
		return fail(thread, EINVAL);
	return unmap(thread, args[REMAP_TO], new);
}

static bool may_remap(struct space *space, const u64 *args, u64 old, u64 size, u64 to)
{
	if (args[REMAP_FLAGS] & MREMAP_FIXED)
		return to == args[REMAP_TO] && regions_are_free(space, to, size);
	if (to == args[REMAP_FROM])
		return size == old || regions_are_free(space, to + old, size - old);
	return (args[REMAP_FLAGS] & MREMAP_MAYMOVE) && regions_are_free(space, to, size);
}

u64 finish_mremap(struct thread *thread, u64 to)
{
	const u64 *args = thread->args, from = args[REMAP_FROM];
	u64 old = page_align(args[REMAP_OLD_SIZE]), size = page_align(args[REMAP_NEW_SIZE]);
	struct space *space = thread->space;
	struct region region;

	/* The tail has gone, whatever the kernel says. */
	if (size < old)
		return from;
	if (is_error(to))
		return to;
	if (refuse_if(HILPS_RULE_RESULT, !may_remap(space, args, old, size, to)))
		return -ENOMEM;

	region = *region_at(space, from);
	if (to != from) {
		regions_set(space, (struct region){ from, from + old });
		begin_sweep(space, page_move, from, old, to - from);
	}
	regions_set(space, (struct region){
		to, to + size, region.origin + to - from, region.kind, region.prot
	});
	return to;
}
