/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DMA_EDU_H
#define DMA_EDU_H

#include "../dma_probe.h"

extern struct pci_driver edu_driver;
int edu_serve(enum probe_command command, struct probe_request *request);

#endif /* DMA_EDU_H */
