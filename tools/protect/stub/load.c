// SPDX-License-Identifier: GPL-2.0-only
/*
 * Puts segments in their places. They are moved, never copied, so that a page is
 * decrypted only if the program touches it.
 */
#include "stub.h"

long reserve(u64 address, u64 size, u64 flags)
{
	return call_kernel(address, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0,
			   __NR_mmap);
}

long protect(u64 address, u64 size, u64 protection)
{
	return call_kernel(address, size, protection, 0, 0, 0, __NR_mprotect);
}

/* Moves the stored part onto a reserved range. Returns zero or an error. */
long move_segment(struct segment *segment, u64 address, u64 protection)
{
	u64 from = (u64)in_table(table.size + segment->stored_at), size = segment->stored_size;
	long result;

	/* Even after a failure, something else may come to lie where it was. */
	segment->moved = true;
	result = call_kernel(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, address, 0,
			     __NR_mremap);
	if ((u64)result != address)
		return is_error(result) ? result : -EFAULT;
	return protect(address, size, protection);
}

/* Both of these return what to add to the object's own addresses. */
static u64 reserve_exactly(u64 start, u64 size)
{
	long result = reserve(start, size, MAP_FIXED_NOREPLACE);

	if ((u64)result != start)
		fail("its fixed addresses are not free", result);
	return 0;
}

static u64 reserve_anywhere(u64 start, u64 size, u64 alignment)
{
	long result = reserve(0, size + alignment - PAGE, 0);

	if (is_error(result))
		fail("no room in the address space", result);
	return (result - start + alignment - 1) & -alignment;
}

static void place(struct segment *segment, u64 address)
{
	u64 stored = segment->stored_size;
	long error = stored ? move_segment(segment, address, segment->protection) : 0;

	if (!error && segment->size > stored)
		error = protect(address + stored, segment->size - stored, segment->protection);
	if (error)
		fail("cannot map a segment", error);
}

u64 load(const struct object *object)
{
	struct segment *first = in_table(object->segments.at);
	struct segment *last = first + object->segments.count - 1;
	u64 size = last->address + last->size - first->address;
	u64 bias = object->alignment ? reserve_anywhere(first->address, size, object->alignment) :
				       reserve_exactly(first->address, size);

	for (struct segment *segment = first; segment <= last; segment++)
		place(segment, bias + segment->address);
	return bias;
}
