// SPDX-License-Identifier: GPL-2.0-only
/* The frames that the kernel lends for records and tables. Each takes a whole one. */
#include "private.h"

struct lock protect_lock;

/* Each spare frame starts with a pointer to the next. */
static void **spares;
static u64 nr_spares;

/* Unlike a handle, one is never used again. */
u64 new_serial(void)
{
	static u64 last;

	return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

bool records_spare(u64 count)
{
	return READ_ONCE(nr_spares) >= count;
}

static void *pop_spare(void)
{
	void **spare = spares;

	spares = *spare;
	WRITE_ONCE(nr_spares, nr_spares - 1);
	return spare;
}

/* The caller has made sure that there is one. */
void *record_alloc(enum protect_role role)
{
	void *record = memset(pop_spare(), 0, PAGE_SIZE);

	WRITE_ONCE(frame_find(address_of(record))->role, role);
	hw_publish();
	return record;
}

void record_free(void *record)
{
	WRITE_ONCE(frame_find(address_of(record))->role, ROLE_RECORDS);
	*(void **)record = spares;
	spares = record;
	WRITE_ONCE(nr_spares, nr_spares + 1);
}

void *record_find(u64 handle, enum protect_role role)
{
	const struct frame *frame = frame_find(handle);

	return frame && READ_ONCE(frame->role) == role ? window(handle) : NULL;
}

void wipe_and_reveal(phys_t pa)
{
	memset(window(pa), 0, PAGE_SIZE);
	frame_reveal(pa);
}

/* 0 is the value for no frame. */
u64 records_give(phys_t pa)
{
	if (refuse_if(HILPS_RULE_CALL, !pa) || !frame_hide(pa, ROLE_RECORDS, 0))
		return HILPS_FAILED;
	record_free(window(pa));
	return HILPS_DONE;
}

u64 records_take(void)
{
	phys_t pa;

	if (!nr_spares)
		return HILPS_DONE;
	pa = address_of(pop_spare());
	wipe_and_reveal(pa);
	return HILPS_DONE | pa;
}
