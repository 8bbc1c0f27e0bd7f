// SPDX-License-Identifier: GPL-2.0-only
/* A module's dealings with the outside: its parameters, and its application's handler. */
#include <hilps/svc.h>
#include <scc_module.h>
#include <string.h>

_Static_assert(sizeof(struct scc_entry) == sizeof(struct hilps_scc_entry) &&
	       SCC_MAX_PARAMS == HILPS_SCC_MAX_PARAMS && SCC_MAX_MESSAGE == HILPS_SCC_MAX_MESSAGE &&
	       SCC_IN == HILPS_SCC_IN && SCC_OUT == HILPS_SCC_OUT && SCC_SHARED == HILPS_SCC_SHARED,
	       "the public header is out of step");

HILPS_SCC_START;

/* An output starts as zeroes, so that nothing of an earlier invocation can leave with it. */
static void *take(unsigned int i, u8 way, u64 size)
{
	void *copy = (void *)HILPS_SCC_COPY(i);

	if (way & SCC_SHARED)
		return (void *)HILPS_SCC_SHARE(i);
	return way & SCC_IN ? memcpy(copy, (void *)HILPS_SCC_EXCHANGE(i), size) :
			      memset(copy, 0, size);
}

static u64 give_back(unsigned int i, u64 size, u64 capacity)
{
	if (size > capacity)
		scc_abort();
	memcpy((void *)HILPS_SCC_EXCHANGE(i), (void *)HILPS_SCC_COPY(i), size);
	return size;
}

long scc_dispatch(u64 entry, u64 ways, u64 *sizes)
{
	struct scc_param params[SCC_MAX_PARAMS];
	unsigned int count = 0;
	long result;

	for (u64 left = ways; left; left >>= 8, count++)
		params[count] = (struct scc_param){ take(count, left, sizes[count]), sizes[count] };

	result = ((long (*)(struct scc_param *))entry)(params);

	for (unsigned int i = 0; i < count; i++, ways >>= 8) {
		bool is_given = result >= 0 && (ways & SCC_OUT);

		sizes[i] = is_given ? give_back(i, params[i].size, sizes[i]) : 0;
	}
	return result;
}

long scc_call(unsigned long request, void *message, size_t *size, size_t capacity)
{
	u64 words[4] = { request, *size };

	if (*size > SCC_MAX_MESSAGE)
		scc_abort();
	memcpy((void *)HILPS_SCC_MESSAGE, message, *size);
	hilps_svc(HILPS_SVC_CALL, words);
	*size = words[1] < capacity ? words[1] : capacity;
	memcpy(message, (void *)HILPS_SCC_MESSAGE, *size);
	return words[0];
}

void scc_abort(void)
{
	__builtin_trap();
}
