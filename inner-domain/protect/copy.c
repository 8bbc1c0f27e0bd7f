// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's accesses to a protected process, each checked against a thread's grants. */
#include "thread.h"

#define FUTEX_SIZE	4

struct access {
	u64 va;
	u64 size;		/* within one page; a grant may cut it */
	u32 prot;
	void *pointer;
	u64 *spent;		/* to clear if an exchange succeeds */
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
		u64 buffer[2], va = grant->start + i * sizeof(buffer);

		if (!peek(thread, access, va, buffer, sizeof(buffer)))
			return false;
		if (buffer[0] && buffer[1] < user_limit() && fits(access, buffer[0], buffer[1])) {
			grant->last = i;
			return true;
		}
	}
	return false;
}

/* A futex that has been released may be freed, so its grant ends with one exchange. */
static bool in_futex(struct access *access, u64 va, u64 *holder)
{
	access->spent = holder;
	return access->prot != PROT_WRITE && fits(access, va, FUTEX_SIZE);
}

static bool is_word(const struct access *access, u64 va)
{
	return access->va == va && access->size == sizeof(u32) &&
	       access->prot != (PROT_READ | PROT_WRITE);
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
	case GRANT_LENGTH:
	case GRANT_TID:
		return is_word(access, grant->start);
	case GRANT_FUTEX:
		return grant->size && in_futex(access, grant->start, &grant->size);
	default:
		return fits(access, grant->start, grant->size);
	}
}

static struct grant *find_grant(struct thread *thread, struct access *access)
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

/* Linux reads a node's link before it deals with its futex, and ends with the pending one. */
static bool in_robust_list(struct thread *thread, struct access *access)
{
	struct { u64 first, offset, pending; } list;
	struct robust *walk = &thread->robust;

	if (!walk->head || !peek(thread, access, walk->head, &list, sizeof(list)))
		return false;

	if (access->prot == PROT_READ && access->size == sizeof(walk->next) && walk->next &&
	    access->va == walk->next) {
		walk->node = walk->next == walk->head ? 0 : walk->next;
		memcpy(&walk->next, access->pointer, sizeof(walk->next));
		walk->next &= ~1ULL;
		if (walk->next == walk->head)
			walk->next = 0;
		return true;
	}
	if (access->prot == PROT_READ && fits(access, walk->head, sizeof(list)))
		return true;

	list.pending &= ~1ULL;
	return (walk->node && in_futex(access, walk->node + list.offset, &walk->node)) ||
	       (list.pending && in_futex(access, list.pending + list.offset, &walk->head));
}

static bool is_tid(const struct thread *thread, const struct access *access)
{
	return access->prot == PROT_WRITE && is_word(access, thread->clear_tid);
}

/* These tell other threads that this one has gone, so from the first use on, it has. */
static bool in_last_grants(struct thread *thread, struct access *access)
{
	if (thread->state == THREAD_RUNNING || thread->space->owner == thread ||
	    !(is_tid(thread, access) || in_robust_list(thread, access)))
		return false;
	thread->state = THREAD_ENDED;
	return true;
}

/* Others may now reuse the thread's memory, so nothing is granted any more. */
static void clear_tid(struct thread *thread, const struct access *access)
{
	thread->clear_tid = 0;
	thread->robust.head = 0;
	WRITE_ONCE(*(u32 *)access->pointer, 0);
}

/*
 * Two grants start with an aligned word that the process will trust: a handler that it may
 * install again, or the size of what it will parse.
 */
static bool breaks_rule(struct thread *thread, const struct grant *grant,
			const struct access *access)
{
	u64 offset = access->va - grant->start, *word = access->pointer - offset;
	bool broken = false;

	if (offset < sizeof(*word) && grant->type == GRANT_ACTION)
		broken = refuse_if(HILPS_RULE_RESUME, *word > SIG_IGN &&
				   !signal_has_handler(thread->space, (u32)thread->args[0], *word));
	if (offset < sizeof(*word) && grant->type == GRANT_CONTROL_SIZE)
		broken = refuse_if(HILPS_RULE_RESULT, *word > thread->max_control);
	if (broken)
		*word = 0;
	return broken;
}

/* Linux gives a larger length when it truncates. An ID below 1 says that a thread has gone. */
static bool store(struct thread *thread, struct grant *grant, const struct access *access,
		  const u32 *args)
{
	u32 word = READ_ONCE(*args);

	if (grant->type == GRANT_LENGTH) {
		word = word < grant->size ? word : grant->size;
		args = &word;
	} else if (grant->type == GRANT_TID) {
		if (refuse_if(HILPS_RULE_RESULT, (int)word <= 0))
			return false;
		grant->prot = 0;
		thread_name_child(thread);
		args = &word;
	}
	memcpy(access->pointer, args, access->size);
	return true;
}

static void exchange(const struct access *access, u32 *args)
{
	u32 seen = READ_ONCE(args[0]);

	if (__atomic_compare_exchange_n((u32 *)access->pointer, &seen, READ_ONCE(args[1]), false,
					__ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && access->spent)
		*access->spent = 0;
	args[0] = seen;
}

u64 copy_user(struct thread *thread, u64 va, u64 way, u64 size)
{
	static const u8 prots[] = { PROT_READ, PROT_WRITE, PROT_READ | PROT_WRITE };
	u64 room = PAGE_SIZE - va % PAGE_SIZE, outcome;
	struct access access = { va, size < room ? size : room };
	u32 *args = (u32 *)this_cpu()->args;
	struct grant *grant;
	bool atomic = way == HILPS_COPY_CMPXCHG;

	examine(va, HILPS_COPY(way, size));
	if (refuse_if(HILPS_RULE_CALL, way >= ARRAY_SIZE(prots) || size - 1 >= HILPS_MAX_COPY) ||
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

	if (refuse_if(HILPS_RULE_GRANT, atomic && access.size != FUTEX_SIZE))
		return HILPS_FAILED;

	if (way == HILPS_COPY_FROM)
		memcpy(args, access.pointer, access.size);
	else if (atomic)
		exchange(&access, args);
	else if (!grant)
		clear_tid(thread, &access);
	else if (!store(thread, grant, &access, args))
		return HILPS_FAILED;

	if (grant && breaks_rule(thread, grant, &access))
		return space_stop(thread->space);
	return HILPS_WITH_NUMBER(HILPS_DONE, access.size);
}
