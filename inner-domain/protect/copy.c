// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's accesses to a protected process, each checked against a thread's grants. */
#include "thread.h"

#define FUTEX_SIZE	4

struct access {
	u64 va;
	u64 size;		/* within one page; a grant may cut it */
	u32 prot;
	void *pointer;
	u64 outcome;		/* if a check has needed a page that is not there */
};

static bool fits(struct access *access, u64 start, u64 size)
{
	u64 offset = access->va - start;

	if (access->va < start || offset >= size)
		return false;
	if (access->size > size - offset)
		access->size = size - offset;
	return true;
}

static bool peek(struct thread *thread, struct access *access, u64 va, void *to, u64 size)
{
	u64 outcome = memory_read(thread->space, va, to, size);

	access->outcome = access->outcome ?: outcome;
	return !outcome;
}

static bool in_string(struct grant *grant, struct access *access)
{
	u64 offset = access->va - grant->start, length = 0;
	const char *string = access->pointer;

	if (!grant->start || offset > grant->size)
		return false;
	while (length < access->size && string[length])
		length++;
	if (length < access->size)
		access->size = length + 1;
	if (grant->size < offset + length)
		grant->size = offset + length;
	return true;
}

/* Each pointer that the kernel reads grants its string, until it reads the next. */
static bool in_strings(struct thread *thread, struct grant *grant, struct access *access)
{
	u64 offset = access->va - grant->start, string;

	if (offset > grant->size || offset % sizeof(string) || access->size != sizeof(string))
		return false;
	memcpy(&string, access->pointer, sizeof(string));
	if (string && offset == grant->size)
		grant->size += sizeof(string);
	thread->string = (struct grant){ string };
	return true;
}

static bool in_vector(struct thread *thread, struct grant *grant, struct access *access)
{
	for (u64 n = 0, i = grant->last; n < grant->size; n++, i = (i + 1) % grant->size) {
		u64 buffer[2];

		if (!peek(thread, access, grant->start + i * sizeof(buffer), buffer, sizeof(buffer)))
			return false;
		if (buffer[0] && buffer[1] < user_limit() && fits(access, buffer[0], buffer[1])) {
			grant->last = i;
			return true;
		}
	}
	return false;
}

static bool in_grant(struct thread *thread, struct grant *grant, struct access *access)
{
	if (access->prot & ~grant->prot)
		return false;

	switch (grant->type) {
	case GRANT_STRING:
		return in_string(grant, access);
	case GRANT_STRINGS:
		return in_strings(thread, grant, access);
	case GRANT_VECTOR:
		return in_vector(thread, grant, access);
	default:
		return fits(access, grant->start, grant->size);
	}
}

static const struct grant *find_grant(struct thread *thread, struct access *access)
{
	if (thread->state != THREAD_CALLING && thread->state != THREAD_PREPARED &&
	    thread->state != THREAD_NEW)
		return NULL;

	for (unsigned int i = 0; i < thread->nr_grants; i++)
		if (in_grant(thread, &thread->grants[i], access))
			return &thread->grants[i];
	return access->prot == PROT_READ && in_string(&thread->string, access) ?
	       &thread->string : NULL;
}

/* Linux reads a node's link before it deals with its futex, so two nodes are open at a time. */
static bool in_robust_list(struct thread *thread, struct access *access)
{
	u64 head = thread->robust_head, *nodes = thread->robust_nodes;
	struct { u64 first, offset, pending; } list;

	if (!head || !peek(thread, access, head, &list, sizeof(list)))
		return false;

	if (access->prot == PROT_READ && access->size == sizeof(*nodes) &&
	    (access->va == head || (access->va == nodes[0] && nodes[0]))) {
		nodes[1] = access->va;
		memcpy(&nodes[0], access->pointer, sizeof(*nodes));
		nodes[0] &= ~1ULL;
		return true;
	}
	if (access->prot == PROT_READ && fits(access, head, sizeof(list)))
		return true;

	list.pending &= ~1ULL;
	return (nodes[1] && nodes[1] != head && fits(access, nodes[1] + list.offset, FUTEX_SIZE)) ||
	       (list.pending && fits(access, list.pending + list.offset, FUTEX_SIZE));
}

/* These tell other threads that this one has gone, so from the first use on, it has. */
static bool in_last_grants(struct thread *thread, struct access *access)
{
	if (thread->state == THREAD_RUNNING || thread->space->owner == thread)
		return false;
	if (!(access->prot == PROT_WRITE && thread->clear_tid &&
	      fits(access, thread->clear_tid, FUTEX_SIZE)) && !in_robust_list(thread, access))
		return false;
	thread->state = THREAD_ENDED;
	return true;
}

/* A process may install an old action again, so the kernel must not make one up. */
static bool vet_action(struct thread *thread, const struct grant *grant,
		       const struct access *access)
{
	u64 offset = access->va - grant->start, *handler = access->pointer - offset;

	if (offset >= sizeof(*handler) || *handler <= SIG_IGN ||
	    signal_has_handler(thread->space, (u32)thread->args[0], *handler))
		return true;
	*handler = 0;
	return false;
}

u64 copy_user(struct thread *thread, u64 va, u64 way, u64 size)
{
	static const u8 prots[] = { PROT_READ, PROT_WRITE, PROT_READ | PROT_WRITE };
	u64 room = PAGE_SIZE - va % PAGE_SIZE, outcome;
	struct access access = { va, size < room ? size : room };
	u32 *args = (u32 *)this_cpu()->args;
	const struct grant *grant;
	bool atomic = way == HILPS_COPY_CMPXCHG;

	examine(va, HILPS_COPY(way, size));
	if (refuse_if(HILPS_RULE_CALL, way >= ARRAY_SIZE(prots) || !size || size > HILPS_MAX_COPY) ||
	    refuse_if(HILPS_RULE_CALL, atomic && (size != FUTEX_SIZE || va % FUTEX_SIZE)))
		return HILPS_FAILED;

	access.prot = prots[way];
	outcome = memory_find(thread->space, va, access.prot & PROT_WRITE, &access.pointer);
	if (outcome)
		return outcome;

	grant = find_grant(thread, &access);
	if (!grant && (access.outcome || !in_last_grants(thread, &access))) {
		if (access.outcome)
			return access.outcome;
		refuse_if(HILPS_RULE_GRANT, true);
		return HILPS_FAILED;
	}

	if (way == HILPS_COPY_FROM) {
		memcpy(args, access.pointer, access.size);
	} else if (way == HILPS_COPY_TO) {
		memcpy(access.pointer, args, access.size);
	} else if (refuse_if(HILPS_RULE_GRANT, access.size != FUTEX_SIZE)) {
		return HILPS_FAILED;
	} else {
		u32 seen = READ_ONCE(args[0]);

		__atomic_compare_exchange_n((u32 *)access.pointer, &seen, READ_ONCE(args[1]), false,
					    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
		args[0] = seen;
	}

	if (grant && grant->type == GRANT_ACTION &&
	    refuse_if(HILPS_RULE_RESUME, !vet_action(thread, grant, &access)))
		return space_stop(thread->space);
	return HILPS_WITH_NUMBER(HILPS_DONE, access.size);
}
