/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef CHURN_H
#define CHURN_H

#include "common.h"

/* churn_bpf.c */
void bpf_round(int round);

/* churn_tracer.c */
void tracer_set_up(void);
void tracer_round(int round);
void tracer_tear_down(void);

/* churn_memory.c */
void memory_begin(void);
void memory_end(void);

#endif /* CHURN_H */
