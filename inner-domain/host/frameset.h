/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of physical frames. */
#ifndef HOST_FRAMESET_H
#define HOST_FRAMESET_H

#include <hilps/types.h>

#define COUNT(array)	(sizeof(array) / sizeof(*(array)))

#define KB(n)		((u64)(n) << 10)
#define MB(n)		((u64)(n) << 20)
#define GB(n)		((u64)(n) << 30)
#define FRAME		KB(4)

#define NO_FRAME	(~0ULL)
#define MAX_RUNS	1024

/* Sorted runs that do not touch, so that a 1G leaf costs no more than a page. */
struct frameset {
	unsigned int count;
	struct run {
		u64 start;
		u64 end;
	} runs[MAX_RUNS];
};

void set_add(struct frameset *set, u64 start, u64 size);
void set_remove(struct frameset *set, u64 start, u64 size);
void set_merge(struct frameset *to, const struct frameset *from);
void set_copy(struct frameset *to, const struct frameset *from);

bool set_meets(const struct frameset *set, u64 start, u64 size);
bool set_covers(const struct frameset *set, u64 start, u64 size);
/* A frame that is in both sets, or NO_FRAME. */
u64 set_common(const struct frameset *a, const struct frameset *b);

#endif /* HOST_FRAMESET_H */
