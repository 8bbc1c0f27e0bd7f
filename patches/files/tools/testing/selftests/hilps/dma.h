/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DMA_H
#define DMA_H

#include <stdint.h>

#include "common.h"
#include "dma_probe.h"
#include "pry.h"

/* Where cases look within a frame, and what they write. In a table, it is no valid entry. */
#define AT		0x40
#define MARK		0x5ec2e75ec2e75ec0ULL

struct dma_case {
	const char *name;
	void (*run)(void);
	bool has_no_control;
};

/* Each ends with an empty row. */
extern const struct dma_case transfer_cases[], register_cases[];

/* dma.c. With hilps=off, each case is its own control. */
extern bool guarded;

int try_probe(enum probe_command command, struct probe_request *request);
/* It must succeed. Returns the result. */
uint64_t probe(enum probe_command command, uint64_t a, uint64_t b, uint64_t c);
uint64_t new_table(void);
void expect_blocked(const char *call);

#endif /* DMA_H */
