/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * /dev/hilps. Write one request, and then read its reply in one piece. It has no
 * ioctl, so that no ioctl rule can shut the administrator out.
 */
#ifndef HILPS_DEVICE_H
#define HILPS_DEVICE_H

#include "watch.h"

#define HILPS_DEVICE		"hilps"
#define HILPS_DEVICE_BATCH	32

enum hilps_request_op {
	HILPS_REQUEST_TELL,	/* @message; the reply is the same, as answered */
	HILPS_REQUEST_BEGIN,	/* @challenge; start a pass over the log. The reply is a mark. */
	HILPS_REQUEST_READ,	/* @from; up to a batch of records. A mark ends the pass. */
	HILPS_REQUEST_CHECK,	/* @record; fails with EBADMSG unless its tag is right */
};

struct hilps_request {
	u64 op;
	union {
		struct hilps_message message;
		struct hilps_record record;
		u64 challenge;
		u64 from;
	};
};

#endif /* HILPS_DEVICE_H */
