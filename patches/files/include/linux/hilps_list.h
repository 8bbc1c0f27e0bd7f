/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Let fork, unmapping and fault-around store many PTEs with one inner domain call.
 *
 * Each of those loops stays in one table, holds its lock, and does not read an
 * entry again once it has passed it. So its plain stores can wait in a list until
 * the loop ends. Each hilps_list_*_pte() returns false for any other store, which
 * the caller then makes as ever. The lazy MMU hooks would not do, since they also
 * span code that reads back or flushes what it has stored.
 */
#ifndef _LINUX_HILPS_LIST_H
#define _LINUX_HILPS_LIST_H

#ifdef CONFIG_HILPS_LISTS

#include <asm/hilps_list.h>

#else

#define hilps_list_clear_pte(...)	false
#define hilps_list_clear_file_pte(...)	false
#define hilps_list_end_clear()		do { } while (0)

#define hilps_list_begin_fork(...)	do { } while (0)
#define hilps_list_fork_pte(...)	false
#define hilps_list_end_fork()		do { } while (0)

#define hilps_list_begin_map()		do { } while (0)
#define hilps_list_map_pte(...)		false
#define hilps_list_end_map()		do { } while (0)

#endif
#endif /* _LINUX_HILPS_LIST_H */
