/* SPDX-License-Identifier: GPL-2.0-only */
/* /dev/hilps-scc. Each open file holds one sealed module, which ends when that is closed. */
#ifndef HILPS_SCC_DEVICE_H
#define HILPS_SCC_DEVICE_H

#include <linux/ioctl.h>

#include "scc.h"

#define HILPS_SCC_DEVICE	"hilps-scc"
/* One instruction can need three pages. */
#define HILPS_SCC_MIN_SHARE	4
#define HILPS_SCC_TIMEOUT_MS	10000

struct hilps_scc_registration {
	u64 file;		/* the address of its contents */
	u64 size;
	u32 share;		/* of frames; 0 for no limit */
	u32 timeout_ms;		/* of CPU time in one invocation; 0 for the default */
};

struct hilps_scc_invocation {
	u32 entry;
	u32 count;
	u64 result;		/* the module's result or request, or the handler's result */
	u64 message;		/* the address of HILPS_SCC_MAX_MESSAGE bytes */
	u64 message_size;
	struct hilps_scc_param {
		u64 address;
		u64 size;	/* for an output, what was written comes back */
		u64 way;
	} params[HILPS_SCC_MAX_PARAMS];
};

/* What an invocation's two ioctls return. After the last two, the same thread must resume. */
enum hilps_scc_status {
	HILPS_SCC_RETURNED,
	HILPS_SCC_CALLS_HANDLER,
	HILPS_SCC_INTERRUPTED,	/* by a signal */
};

struct hilps_scc_stats {
	u64 resident;
	u64 loads;
	u64 writes;		/* evictions of dirty pages */
	u64 drops;		/* and of clean ones */
};

#define HILPS_IOC_REGISTER	_IOW('h', 0xc0, struct hilps_scc_registration)
#define HILPS_IOC_INVOKE	_IOWR('h', 0xc1, struct hilps_scc_invocation)
#define HILPS_IOC_RESUME	_IOWR('h', 0xc2, struct hilps_scc_invocation)
#define HILPS_IOC_STATS		_IOR('h', 0xc3, struct hilps_scc_stats)

#endif /* HILPS_SCC_DEVICE_H */
