// SPDX-License-Identifier: GPL-2.0-only
/* A module that uses each part of the SDK. */
#include <scc_module.h>
#include <string.h>

SCC_ENTRY(seal, SCC_IN, SCC_OUT)
{
	if (params[1].size < params[0].size + SCC_SEAL_OVERHEAD)
		return -1;
	params[1].size = params[0].size + SCC_SEAL_OVERHEAD;
	return scc_seal(params[1].data, params[0].data, params[0].size) ? 0 : -1;
}

SCC_ENTRY(unseal, SCC_IN, SCC_OUT)
{
	if (params[1].size < params[0].size)
		return -1;
	params[1].size = params[0].size - SCC_SEAL_OVERHEAD;
	return scc_unseal(params[1].data, params[0].data, params[0].size) ? 0 : -1;
}

SCC_ENTRY(seal_shared, SCC_SHARED)
{
	char out[8 + SCC_SEAL_OVERHEAD];

	return scc_seal(out, params[0].data, 8);
}

/* It scribbles on its input too. */
SCC_ENTRY(shift, SCC_IN, SCC_IN_OUT, SCC_SHARED)
{
	memmove(params[1].data + 1, params[1].data, params[1].size - 1);
	memcpy(params[2].data, params[0].data, params[0].size);
	memset(params[0].data, 'x', params[0].size);
	return strlen(params[2].data);
}

SCC_ENTRY(fail, SCC_OUT)
{
	memset(params[0].data, 's', params[0].size);
	return -5;
}

SCC_ENTRY(write_nothing, SCC_OUT)
{
	return 0;
}

SCC_ENTRY(overfill, SCC_OUT)
{
	return params[0].size++;
}

/* What the handler makes of "ping", in six bytes at most. */
SCC_ENTRY(ask, SCC_OUT)
{
	params[0].size = 4;
	memcpy(params[0].data, "ping", 4);
	return scc_call(7, params[0].data, &params[0].size, 6);
}

SCC_ENTRY(random, SCC_OUT)
{
	scc_random(params[0].data, params[0].size);
	return 0;
}

SCC_ENTRY(count)
{
	static long calls;

	return ++calls;
}

SCC_ENTRY(spin)
{
	for (volatile int ever = 1; ever;)
		;
	return 0;
}
