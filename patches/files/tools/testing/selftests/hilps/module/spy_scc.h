/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SPY_SCC_H
#define SPY_SCC_H

#include "../spy.h"

long spy_on_scc(unsigned int command, const struct spy_request *request);

#endif /* SPY_SCC_H */
