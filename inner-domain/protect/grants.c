// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turn a system call's arguments into grants. Sizes and pointers that the kernel may
 * overwrite are read now, before it can. A call may be made again with the same memory,
 * so no size that a grant depends on is allowed to grow.
 */
#include "thread.h"

#define MAX_COUNT	0x7fffffffULL

struct message {
	u64 name;
	u32 name_size;
	u64 vector, vector_size;
	u64 control, control_size;
	u32 flags;
};

void grant(struct thread *thread, enum grant_type type, u32 prot, u64 start, u64 size)
{
	if (start)
		thread->grants[thread->nr_grants++] = (struct grant){ start, size, type, prot };
}

/* Linux takes most counts as an int, and fails the call for a negative one. */
static u64 int_count(u32 count)
{
	return count <= MAX_COUNT ? count : 0;
}

static u64 grant_vector(struct thread *thread, u32 prot, u64 start, u64 count)
{
	struct { u64 start, size; } buffer;

	thread->max_result = 0;
	if (count > UIO_MAXIOV)
		return HILPS_DONE;

	for (u64 i = 0; i < count; i++) {
		u64 outcome = memory_read(thread->space, start + i * sizeof(buffer), &buffer,
					  sizeof(buffer));

		if (outcome)
			return outcome;
		thread->max_result += buffer.size < MAX_COUNT ? buffer.size : MAX_COUNT;
	}
	grant(thread, GRANT_BYTES, PROT_READ, start, count * sizeof(buffer));
	grant(thread, GRANT_VECTOR, prot, start, count);
	return HILPS_DONE;
}

static u64 grant_message(struct thread *thread, u32 prot, u64 va)
{
	struct message message;
	u64 outcome = memory_read(thread->space, va, &message, sizeof(message));

	if (outcome || va % sizeof(u64))
		return outcome ?: HILPS_BAD_ADDRESS;

	thread->max_control = message.control_size;
	if (prot & PROT_WRITE) {
		grant(thread, GRANT_LENGTH, prot, va + offsetof(struct message, name_size),
		      int_count(message.name_size));
		grant(thread, GRANT_CONTROL_SIZE, prot, va + offsetof(struct message, control_size),
		      sizeof(message.control_size) + sizeof(message.flags));
	}
	grant(thread, GRANT_BYTES, PROT_READ, va, sizeof(message));
	grant(thread, GRANT_BYTES, prot, message.name, int_count(message.name_size));
	grant(thread, GRANT_BYTES, prot, message.control, message.control_size & MAX_COUNT);
	return grant_vector(thread, prot, message.vector, message.vector_size);
}

static u64 grant_sized(struct thread *thread, u32 prot, u64 va, u64 size_va)
{
	u32 size;
	u64 outcome = memory_read(thread->space, size_va, &size, sizeof(size));

	if (outcome)
		return outcome;
	grant(thread, GRANT_BYTES, prot, va, int_count(size));
	grant(thread, GRANT_LENGTH, PROT_READ | PROT_WRITE, size_va, int_count(size));
	return HILPS_DONE;
}

static u64 grant_mask_pair(struct thread *thread, u64 va)
{
	u64 mask, outcome = memory_read(thread->space, va, &mask, sizeof(mask));

	if (outcome)
		return outcome;
	grant(thread, GRANT_BYTES, PROT_READ, va, 2 * sizeof(u64));
	grant(thread, GRANT_BYTES, PROT_READ, mask, sizeof(u64));
	return HILPS_DONE;
}

u64 grant_pointer(struct thread *thread, const struct pointer *pointer)
{
	u64 va = thread->args[pointer->arg];
	u64 count = pointer->count ? thread->args[pointer->count - 1] : 1;

	if (!va)
		return HILPS_DONE;

	switch (pointer->type) {
	case GRANT_MESSAGE:
		return grant_message(thread, pointer->prot, va);
	case GRANT_SIZED:
		return grant_sized(thread, pointer->prot, va, count);
	case GRANT_MASK_PAIR:
		return grant_mask_pair(thread, va);
	case GRANT_VECTOR:
		return grant_vector(thread, pointer->prot, va, count);
	case GRANT_FDS:
		grant(thread, GRANT_BYTES, pointer->prot, va, (int_count(count) + 63) / 64 * 8);
		break;
	default:
		if (count > MAX_COUNT)
			count = count < user_limit() ? MAX_COUNT : 0;
		grant(thread, pointer->type, pointer->prot, va, count * pointer->size);
	}
	return HILPS_DONE;
}
