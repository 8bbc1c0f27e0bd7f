/* SPDX-License-Identifier: GPL-2.0-only */
/* The basic types, for headers that both domains include. */
#ifndef HILPS_TYPES_H
#define HILPS_TYPES_H

#ifdef __ASSEMBLY__
#define HILPS_U64(x)	x
#else
#define HILPS_U64(x)	x##ULL

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
#endif

#endif /* __ASSEMBLY__ */
#endif /* HILPS_TYPES_H */
