/* SPDX-License-Identifier: GPL-2.0-only */
/* Measure a stretch of work, and print it as a row: see docs/performance.md. */
#ifndef METER_H
#define METER_H

struct reading {
	unsigned long cost;	/* nanoseconds, or with INSTRUCTIONS=y, instructions */
	unsigned long calls;
	unsigned long flushes;
};

struct reading meter_start(void);
void meter_stop(struct reading start, const char *name, unsigned long operations);

#endif /* METER_H */
